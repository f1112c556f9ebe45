/* The rules for the names of directories and of peers. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/** Turns a name or a path into an absolute path. With `prepare`, makes sure that the directory for names is ours. */
int ph_resolve(const char *noun, const char *where, bool prepare, char path[PATH_MAX]);

/** NULL is no name, and is fine. */
int ph_check_peer_name(const char *peer, const char *name);
