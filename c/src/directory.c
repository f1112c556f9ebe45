#include "directory.h"

#include "locks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void ph_directory_use(struct directory *directory)
{
    atomic_fetch_add(&directory->users, 1);
    atomic_fetch_add(&directory->references, 1);
}

void ph_directory_leave(struct directory *directory)
{
    if (atomic_fetch_sub(&directory->users, 1) == 1) {
        ph_blank(&directory->mapping); /* before a deleter may cut the file short */
        ph_unlock(ph_fd(directory->locks), 0, 0);
        ph_close(&directory->locks);
        ph_close(&directory->file);
        ph_close(&directory->folder);
    }
}

void ph_directory_release(struct directory *directory)
{
    if (atomic_fetch_sub(&directory->references, 1) == 1) {
        ph_unmap(&directory->mapping);
        free(directory);
    }
}

void ph_directory_close(struct directory *directory)
{
    if (directory != NULL) {
        ph_directory_leave(directory);
        ph_directory_release(directory);
    }
}

static int gone(const struct directory *directory)
{
    return FAIL(PIGEONHOLE_EVICTED, "%s was deleted, replaced or truncated while in use; open it again",
                directory->path);
}

static int check_not_forked(const struct directory *directory)
{
    if (ph_fd(directory->locks) < 0) {
        return FAIL(PIGEONHOLE_FORKED, "%s was opened before a fork; open it again in this process", directory->path);
    }
    return 0;
}

int ph_check_current(const struct directory *directory)
{
    TRY(check_not_forked(directory));
    return load_acquire(&header_of(directory)->abandonments) == directory->abandonments ? 0 : gone(directory);
}

/** Returns 1 if the path has an entry of that name, or else 0. */
static int look_up(const struct directory *directory, const char *name, struct stat *found)
{
    char path[PATH_MAX + NAME_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", directory->path, name);
    if (stat(path, found) == 0) {
        return 1;
    }
    return errno == ENOENT || errno == ENOTDIR ? 0 : FAIL_ERRNO("cannot check %s", path);
}

int ph_check_in_place(const struct directory *directory)
{
    TRY(check_not_forked(directory));
    struct stat file;
    struct stat locks;
    if (fstat(ph_fd(directory->file), &file) != 0 || fstat(ph_fd(directory->locks), &locks) != 0) {
        return FAIL_ERRNO("cannot check %s", directory->path);
    }
    if ((size_t)file.st_size < directory->mapping.bytes) {
        return gone(directory); /* and its memory cannot be touched */
    }
    struct stat file_at_path;
    struct stat locks_at_path;
    int has_file = look_up(directory, directory->kind->file, &file_at_path);
    TRY(has_file);
    int has_locks = look_up(directory, "locks", &locks_at_path);
    TRY(has_locks);
    if (has_file && has_locks && is_same_file(&file, &file_at_path) && is_same_file(&locks, &locks_at_path)) {
        return ph_check_current(directory);
    }
    if (compare_and_set(&header_of(directory)->abandonments, directory->abandonments, directory->abandonments + 1)) {
        directory->kind->evict_peers(directory);
    }
    return gone(directory);
}

int ph_lost(const struct directory *directory, const char *peer)
{
    TRY(ph_check_current(directory));
    return FAIL(PIGEONHOLE_EVICTED,
                "this %s of %s has been replaced, or something overwrote its epoch; close it, and open another", peer,
                directory->path);
}

int ph_is_alive(const struct directory *directory, uint32_t role, uint64_t epoch)
{
    return epoch == 0 ? 0 : ph_is_locked(ph_fd(directory->locks), alive_byte(role, epoch), 1);
}

int ph_has_lead(const struct directory *directory, word *epoch)
{
    TRY(ph_check_current(directory));
    struct stat found;
    int alive = ph_is_alive(directory, LEAD_ROLE, load_acquire(epoch));
    if (alive > 0 || (alive == 0 && look_up(directory, directory->kind->file, &found) != 0)) {
        TRY(ph_check_in_place(directory));
    }
    return alive;
}
