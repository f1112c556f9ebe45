#include "access.h"

#include "error.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GROUP_ENTRY_BYTES = 1 << 20 };

int ph_find_group(const char *name, gid_t *group)
{
    *group = NO_GROUP;
    if (name == NULL) {
        return 0;
    }
    if (name[strspn(name, " \t\n")] == '\0') {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the Unix group is blank; give its name or number");
    }
    char *members = malloc(GROUP_ENTRY_BYTES);
    if (members == NULL) {
        return FAIL_ERRNO("cannot look up the Unix group '%s'", name);
    }
    struct group entry;
    struct group *found = NULL;
    if (getgrnam_r(name, &entry, members, GROUP_ENTRY_BYTES, &found) == 0 && found != NULL) {
        *group = found->gr_gid;
    } else if (name[strspn(name, "0123456789")] == '\0' && strtoull(name, NULL, 10) < NO_GROUP) {
        *group = (gid_t)strtoull(name, NULL, 10);
    }
    free(members);
    return *group == NO_GROUP ? FAIL(PIGEONHOLE_BAD_ARGUMENT, "there is no Unix group '%s'", name) : 0;
}

bool ph_is_shared_with(const struct stat *file, gid_t group)
{
    return file->st_gid == group && (file->st_mode & S_IWGRP) != 0;
}

int ph_share(int file, gid_t group, const char *path)
{
    struct stat found;
    if (group == NO_GROUP ||
        (fstat(file, &found) == 0 && (ph_is_shared_with(&found, group) ||
                                      (fchown(file, (uid_t)-1, group) == 0 &&
                                       fchmod(file, S_ISDIR(found.st_mode) ? SHARED_DIRECTORY : SHARED_FILE) == 0)))) {
        return 0;
    }
    return FAIL_ERRNO("this user must be in the group %u and own %s to share it", group, path);
}

bool ph_copy_access(int model, int directory, const char *name)
{
    struct stat found;
    if (fstat(model, &found) != 0) {
        return false;
    }
    uid_t owner = geteuid() == 0 ? found.st_uid : (uid_t)-1;
    gid_t group = (found.st_mode & S_IWGRP) != 0 ? found.st_gid : NO_GROUP;
    return fchmodat(directory, name, found.st_mode & ACCESSPERMS, 0) == 0 &&
           fchownat(directory, name, owner, group, AT_SYMLINK_NOFOLLOW) == 0;
}

static int share_new_locks(int directory, gid_t group, const char *path)
{
    int locks = openat(directory, "locks", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    if (locks < 0) {
        return FAIL_ERRNO("cannot create %s", path);
    }
    int result = ph_share(locks, group, path);
    close(locks);
    return result;
}

/** Prepares it under another name, so that no other member of the group ever finds it private. */
static int make_shared(const char *path, gid_t group, bool with_locks)
{
    char draft[PATH_MAX + sizeof "/.pigeonhole-XXXXXX"];
    (void)snprintf(draft, sizeof draft, "%.*s/.pigeonhole-XXXXXX", (int)(strrchr(path, '/') - path), path);
    if (mkdtemp(draft) == NULL) {
        return FAIL_ERRNO("cannot create %s", path);
    }
    int directory = open(draft, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) {
        int failure = FAIL_ERRNO("cannot create %s", path);
        rmdir(draft);
        return failure;
    }
    int result = with_locks ? share_new_locks(directory, group, path) : 0;
    if (result == 0) {
        result = ph_share(directory, group, path);
    }
    if (result != 0 || rename(draft, path) != 0) {
        if (result == 0 && access(path, F_OK) != 0) { /* or else another creator won */
            result = FAIL_ERRNO("cannot create %s", path);
        }
        unlinkat(directory, "locks", 0);
        rmdir(draft);
    }
    close(directory);
    return result;
}

static int make_one(const char *path, gid_t group, bool is_last)
{
    struct stat found;
    if (lstat(path, &found) == 0) {
        return 0;
    }
    if (group != NO_GROUP) {
        return make_shared(path, group, is_last);
    }
    if (mkdir(path, is_last ? PRIVATE_DIRECTORY : ACCESSPERMS) != 0 && errno != EEXIST) {
        return FAIL_ERRNO("cannot create %s", path);
    }
    return 0;
}

int ph_make_directory(const char *path, gid_t group)
{
    char parent[PATH_MAX];
    for (const char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        TRY(make_one(parent, group, false));
    }
    return make_one(path, group, true);
}
