#include "names.h"

#include "access.h"
#include "error.h"
#include "protocol/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define VARIABLE "PIGEONHOLE_DIR"

static int join(char *path, size_t capacity, const char *directory, const char *name)
{
    int length = snprintf(path, capacity, "%s/%s", directory, name);
    if (length < 0 || (size_t)length >= capacity) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "a path has room for %zu bytes, too few for %s/%s", capacity, directory,
                    name);
    }
    while (length > 1 && path[length - 1] == '/') {
        path[--length] = '\0';
    }
    return 0;
}

static int make_absolute(const char *given, char path[PATH_MAX])
{
    if (given[0] == '/') {
        return join(path, PATH_MAX, "", given + 1);
    }
    char current[PATH_MAX];
    if (getcwd(current, sizeof current) == NULL) {
        return FAIL_ERRNO("cannot find the working directory for %s", given);
    }
    return join(path, PATH_MAX, current, strncmp(given, "./", 2) == 0 ? given + 2 : given);
}

static int locate_named(char directory[PATH_MAX])
{
    const char *chosen = secure_getenv(VARIABLE);
    if (chosen != NULL && chosen[0] != '\0') {
        return make_absolute(chosen, directory);
    }
    (void)snprintf(directory, PATH_MAX, "%s/pigeonhole-%u", access("/dev/shm", F_OK) == 0 ? "/dev/shm" : "/tmp",
                   geteuid());
    return 0;
}

static int prepare_named(const char *directory)
{
    struct stat link;
    struct stat target;
    TRY(ph_make_directory(directory, NO_GROUP));
    if (lstat(directory, &link) != 0 || stat(directory, &target) != 0) {
        return FAIL_ERRNO("cannot use %s; set " VARIABLE " to another directory", directory);
    }
    if (link.st_uid != geteuid() || target.st_uid != geteuid()) {
        return FAIL(PIGEONHOLE_BAD_FILE,
                    "%s belongs to another user, who could read or replace its mailboxes; set " VARIABLE
                    " to a directory of your own, or open the mailbox by path",
                    directory);
    }
    return 0;
}

static int check_length(const char *noun, const char *name, size_t limit)
{
    if (strlen(name) > limit) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the %s name '%.300s' has %zu bytes in UTF-8; the limit is %zu", noun,
                    name, strlen(name), limit);
    }
    return 0;
}

static int path_of(const char *noun, const char *name, char *path, size_t capacity)
{
    if (strchr(name, '/') != NULL) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the %s name '%s' has a slash; use a plain name, or open it as a path",
                    noun, name);
    }
    if (name[strspn(name, " \t\n\v\f\r")] == '\0' || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "'%s' cannot name a %s; use a file name, such as orders", name, noun);
    }
    TRY(check_length(noun, name, NAME_MAX));
    char directory[PATH_MAX];
    TRY(locate_named(directory));
    return join(path, capacity, directory, name);
}

int pigeonhole_path_of(const char *name, char *path, size_t capacity)
{
    REQUIRE(name);
    REQUIRE(path);
    return path_of("mailbox", name, path, capacity);
}

int ph_resolve(const char *noun, const char *where, bool prepare, char path[PATH_MAX])
{
    REQUIRE(where);
    TRY(strchr(where, '/') == NULL ? path_of(noun, where, path, PATH_MAX) : make_absolute(where, path));
    char named[PATH_MAX];
    if (prepare && locate_named(named) == 0 && strncmp(path, named, strlen(named)) == 0 && path[strlen(named)] == '/') {
        return prepare_named(named);
    }
    return 0;
}

/** Returns the length of the character, or 0 if it is cut short, overlong, a surrogate or beyond Unicode. */
static size_t character_bytes(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) {
        return 1;
    }
    size_t bytes = (size_t)__builtin_clz(~((unsigned)text[0] << 24));
    if (bytes < 2 || bytes > 4) {
        return 0;
    }
    uint32_t code = text[0] & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    return code >= smallest[bytes] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? bytes : 0;
}

int ph_check_peer_name(const char *peer, const char *name)
{
    if (name == NULL) {
        return 0;
    }
    if (name[0] == '\0') {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the %s name is empty; give a name, or leave it out for an unnamed %s",
                    peer, peer);
    }
    for (size_t at = 0; name[at] != '\0';) {
        size_t bytes = character_bytes((const unsigned char *)name + at);
        if (bytes == 0) {
            return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the %s name is not UTF-8 at byte %zu", peer, at);
        }
        at += bytes;
    }
    return check_length(peer, name, MAX_NAME_BYTES);
}
