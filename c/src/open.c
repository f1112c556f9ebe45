/* "Open" in docs/format.md. */
#include "access.h"
#include "backoff.h"
#include "directory.h"
#include "host.h"
#include "locks.h"
#include "names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

int ph_check_reserved(const uint64_t reserved[4])
{
    if ((reserved[0] | reserved[1] | reserved[2] | reserved[3]) != 0) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                    "the options have a reserved field that is not 0; start from options of all zeros");
    }
    return 0;
}

int ph_enter(struct directory *directory, short type)
{
    int folder = ph_fd(directory->folder);
    directory->locks = OWN(openat(folder, "locks", O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, PRIVATE_FILE));
    int locks = ph_fd(directory->locks);
    if (locks < 0) {
        return FAIL_ERRNO("cannot open %s/locks", directory->path);
    }
    int locked = type == F_RDLCK ? ph_try_lock(locks, type, PRESENCE_START + ph_random() % PRESENCE_BYTES, 1)
                                 : ph_try_lock(locks, type, PRESENCE_START, PRESENCE_BYTES);
    if (locked <= 0) {
        return locked;
    }
    struct stat mine;
    struct stat at_path;
    if (fstat(locks, &mine) != 0 || fstatat(folder, "locks", &at_path, 0) != 0) {
        return FAIL_ERRNO("cannot open %s/locks", directory->path);
    }
    return is_same_file(&mine, &at_path) ? 1 : FAIL(LOST_RACE, "%s keeps being deleted", directory->path);
}

static uint32_t or_else(uint32_t stated, uint32_t otherwise)
{
    return stated != 0 ? stated : otherwise;
}

static struct sizes complete(struct sizes stated, struct sizes rest)
{
    return (struct sizes){or_else(stated.peers, rest.peers), or_else(stated.bytes, rest.bytes),
                          or_else(stated.latest_tags, rest.latest_tags),
                          or_else(stated.latest_bytes, rest.latest_bytes)};
}

static int check_options(const struct directory *directory, struct sizes stated, gid_t group)
{
    struct stat file;
    struct sizes found = directory->geometry.sizes;
    struct sizes asked = complete(stated, found);
    bool group_differs =
        group != NO_GROUP && (fstat(ph_fd(directory->file), &file) != 0 || !ph_is_shared_with(&file, group));
    if (!group_differs && memcmp(&asked, &found, sizeof found) == 0) {
        return 0;
    }
    char found_text[160];
    char asked_text[160];
    directory->kind->describe(found, found_text, sizeof found_text);
    directory->kind->describe(asked, asked_text, sizeof asked_text);
    return FAIL(PIGEONHOLE_OPTIONS_DIFFER,
                "%s exists with %s%s; the options say %s, so leave them unstated, or delete the %s first",
                directory->path, found_text, group_differs ? ", not shared with that group" : "", asked_text,
                directory->kind->noun);
}

static int not_found(const struct directory *directory)
{
    return FAIL(PIGEONHOLE_NOT_FOUND, "there is no %s at %s; check the name, or create it first", directory->kind->noun,
                directory->path);
}

static int try_open(struct directory *directory, const struct wanted *wanted, const struct geometry *fresh, gid_t group)
{
    TRY(wanted->must_exist ? 0 : ph_make_directory(directory->path, group));
    directory->folder = OWN(open(directory->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (ph_fd(directory->folder) < 0) {
        return wanted->must_exist && errno == ENOENT ? not_found(directory)
                                                     : FAIL_ERRNO("cannot open %s", directory->path);
    }
    TRY(ph_check_contents(directory, REMOVE_NOTHING));
    int found = ph_load_file(directory); /* refuses a foreign file before anything is put beside it */
    TRY(found == 0 && wanted->must_exist ? not_found(directory) : found);
    int entered = ph_enter(directory, F_RDLCK);
    TRY(entered != 0 ? entered : FAIL(LOST_RACE, "another process is deleting %s; resume or end it", directory->path));
    found = ph_load_file(directory);
    if (found == 0 && !wanted->must_exist) {
        TRY(ph_create_file(directory, fresh, group, false));
        found = ph_load_file(directory);
    }
    TRY(found != 0 ? found : FAIL(LOST_RACE, "%s keeps being deleted", directory->path));
    TRY(check_options(directory, wanted->stated, group));
    TRY(ph_adopt(directory));
    TRY(ph_check_contents(directory, REMOVE_DRAFTS));
    directory->abandonments = load_acquire(&header_of(directory)->abandonments);
    return 0;
}

/** It may have met a delete, a reset, or another creator who is about to share the files. */
static bool may_have_raced(int result, gid_t group)
{
    return result == LOST_RACE ||
           (result == PIGEONHOLE_SYSTEM && (errno == ENOENT || (errno == EACCES && group != NO_GROUP)));
}

int ph_open(const struct kind *kind, const char *where, const struct wanted *wanted, size_t handle_bytes,
            struct directory **opened)
{
    struct geometry fresh = {.sizes = complete(wanted->stated, wanted->defaults)};
    gid_t group = NO_GROUP;
    char path[PATH_MAX];
    TRY(ph_check_reserved(wanted->reserved));
    TRY(kind->measure(&fresh));
    TRY(ph_find_group(wanted->unix_group, &group));
    TRY(ph_resolve(kind->noun, where, true, path));
    for (struct backoff race = ph_begin_race();;) {
        struct directory *directory = calloc(1, handle_bytes);
        if (directory == NULL) {
            return FAIL_ERRNO("cannot open %s", path);
        }
        directory->kind = kind;
        memcpy(directory->path, path, strlen(path) + 1);
        ph_directory_use(directory);
        int result = try_open(directory, wanted, &fresh, group);
        if (result == 0) {
            *opened = directory;
            return 0;
        }
        ph_directory_close(directory);
        if (!may_have_raced(result, group) || !ph_retry(&race)) {
            return result == LOST_RACE ? PIGEONHOLE_BUSY : result;
        }
    }
}
