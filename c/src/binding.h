/* What the Python package needs beyond the public header. It compiles these sources in, so none of this is exported. */
#pragma once

#include <stdbool.h>

/** While it is set, a sender or a publisher counts no refusal. So a wait that is made of many tries counts once. */
void ph_set_retrying(void *end, bool is_retrying);
