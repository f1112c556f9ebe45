/* Any text as the name of a directory or of a peer. Nothing is created. */
#include "names.h"

#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    char path[PATH_MAX];
    CHECK(text != NULL);
    CHECK(ph_check_peer_name("sender", text) < 0 || (strlen(text) >= 1 && strlen(text) <= 96));
    CHECK(ph_resolve("mailbox", text, false, path) < 0 || path[0] == '/');
    CHECK(pigeonhole_path_of(text, path, size % sizeof path) < 0 || strcmp(strrchr(path, '/') + 1, text) == 0);
    free(text);
    return 0;
}
