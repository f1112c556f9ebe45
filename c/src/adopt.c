/* Files from an earlier boot, and copies: steps 4 and 5 of "Open" in docs/format.md. */
#include "access.h"
#include "directory.h"
#include "host.h"
#include "locks.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

struct origin {
    struct stat file;
    struct stat locks;
    bool is_copy;
    bool has_own_locks;
    bool has_owner; /* set only for a copy, or another boot id */
    bool is_from_earlier_boot;
};

static int find_origin(const struct directory *directory, struct origin *origin)
{
    struct header *header = header_of(directory);
    if (fstat(ph_fd(directory->file), &origin->file) != 0 || fstat(ph_fd(directory->locks), &origin->locks) != 0) {
        return FAIL_ERRNO("cannot check %s", directory->path);
    }
    origin->is_copy = load_acquire(&header->file_inode) != origin->file.st_ino;
    origin->has_own_locks = load_acquire(&header->locks_inode) == origin->locks.st_ino;

    uint64_t boot[2];
    ph_boot_id(boot);
    bool differs = boot[0] != header->boot_id[0] || boot[1] != header->boot_id[1];
    bool is_hidden = (boot[0] | boot[1]) == 0 || (header->boot_id[0] | header->boot_id[1]) == 0;
    int owned = differs || origin->is_copy ? ph_is_locked(ph_fd(directory->locks), owner_byte(0), ROLES) : 0;
    TRY(owned);
    origin->has_owner = owned != 0;
    origin->is_from_earlier_boot = differs && !origin->has_owner && !ph_is_in_memory(ph_fd(directory->file)) &&
                                   !(is_hidden && origin->has_own_locks && ph_is_newer_than_boot(&origin->locks));
    return 0;
}

static int reload(struct directory *directory)
{
    int found = ph_load_file(directory);
    return found == 0 ? FAIL(LOST_RACE, "%s keeps being deleted", directory->path) : found;
}

/** Links the file under a name that says which it was. An earlier, different file with that id keeps its own name. */
static int keep(const struct directory *directory, const struct stat *file)
{
    int folder = ph_fd(directory->folder);
    char name[NAME_MAX + 1];
    size_t length = (size_t)snprintf(name, sizeof name, "%s.kept-%" PRIx64, directory->kind->file, directory->id);
    while (linkat(folder, directory->kind->file, folder, name, 0) != 0) {
        struct stat kept;
        if (errno != EEXIST || length == NAME_MAX || fstatat(folder, name, &kept, 0) != 0) {
            return FAIL_ERRNO("cannot keep the messages from before a reboot as %s/%s", directory->path, name);
        }
        if (is_same_file(&kept, file)) {
            break;
        }
        name[length++] = '0';
        name[length] = '\0';
    }
    return 0;
}

static int fill_holes(const struct directory *directory)
{
    const struct geometry *geometry = &directory->geometry;
    int file = ph_fd(directory->file);
    TRY(ph_allocate(directory, file, 0, geometry->control_bytes));
    for (uint32_t i = 0; directory->kind->is_part_used != NULL && i < geometry->sizes.peers; i++) {
        if (directory->kind->is_part_used(directory, i)) {
            TRY(ph_allocate(directory, file, part_offset(directory, i), geometry->part_bytes));
        }
    }
    return 0;
}

static int adopt_under_lock(struct directory *directory)
{
    struct origin origin;
    TRY(reload(directory));
    TRY(find_origin(directory, &origin));
    if (origin.is_from_earlier_boot) {
        TRY(directory->kind->is_spent(directory) ? 0 : keep(directory, &origin.file));
        TRY(ph_create_file(directory, &directory->geometry, NO_GROUP, true));
        return reload(directory);
    }
    if (origin.is_copy) {
        TRY(origin.has_owner ? 0 : fill_holes(directory));
        store_relaxed(&header_of(directory)->locks_inode, origin.locks.st_ino);
        store_release(&header_of(directory)->file_inode, origin.file.st_ino);
    }
    return 0;
}

int ph_adopt(struct directory *directory)
{
    struct origin origin;
    TRY(find_origin(directory, &origin));
    if (origin.is_copy || origin.is_from_earlier_boot) {
        int locked = ph_try_lock(ph_fd(directory->locks), F_WRLCK, RESET_BYTE, 1);
        TRY(locked);
        if (!locked) {
            return FAIL(LOST_RACE, "another process is preparing %s after a reboot or a copy; resume or end it",
                        directory->path);
        }
        int result = adopt_under_lock(directory);
        ph_unlock(ph_fd(directory->locks), RESET_BYTE, 1);
        TRY(result);
        TRY(find_origin(directory, &origin));
    }
    if (!origin.has_own_locks) {
        return FAIL(
            PIGEONHOLE_BAD_FILE,
            "%s/locks was deleted or replaced, so live peers cannot be seen; stop them all, then delete the %s, or "
            "copy its directory to keep the messages",
            directory->path, directory->kind->noun);
    }
    return 0;
}
