/* The release, which is the Maven project's. The builds read it from here. */
#pragma once

#define VERSION "1.1.0"
