/* "Delete" in docs/format.md. */
#include "directory.h"
#include "locks.h"
#include "names.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/** Returns 1 if there is a file of this kind, or else 0. Any version may be deleted, and so may a damaged file. */
static int open_file(struct directory *directory, struct header *header, struct stat *file)
{
    ph_close(&directory->file);
    directory->file = OWN(openat(ph_fd(directory->folder), directory->kind->file, O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (ph_fd(directory->file) < 0) {
        return errno == ENOENT ? 0 : FAIL_ERRNO("cannot delete %s", directory->path);
    }
    TRY(ph_read_header(directory, header, file));
    return 1;
}

/** Frees the pages, though an onlooker may still have them mapped. Peers that lock another file cannot be seen. */
static void return_memory(const struct directory *directory, struct header *header, const struct stat *file)
{
    struct stat locks;
    bool is_copy = load_relaxed(&header->file_inode) != file->st_ino;
    if (file->st_nlink == 1 && file->st_size > PAGE && fstat(ph_fd(directory->locks), &locks) == 0 &&
        (is_copy || load_relaxed(&header->locks_inode) == locks.st_ino)) {
        (void)fallocate(ph_fd(directory->file), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, PAGE, file->st_size - PAGE);
    }
}

static int delete_files(struct directory *directory)
{
    struct header header;
    struct stat file;
    directory->folder = OWN(open(directory->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    int folder = ph_fd(directory->folder);
    if (folder < 0) {
        return FAIL_ERRNO("cannot delete %s", directory->path);
    }
    TRY(ph_check_contents(directory, REMOVE_NOTHING));
    int found = open_file(directory, &header, &file);
    if (found < 0 || (found == 0 && faccessat(folder, "locks", F_OK, 0) != 0)) {
        return found;
    }
    int entered = ph_enter(directory, F_WRLCK);
    TRY(entered != 0
            ? entered
            : FAIL(PIGEONHOLE_BUSY, "%s is in use; close it in every process, then delete it", directory->path));
    found = open_file(directory, &header, &file);
    TRY(found);
    TRY(ph_check_contents(directory, REMOVE_LEFTOVERS));
    if ((found && unlinkat(folder, directory->kind->file, 0) != 0) || unlinkat(folder, "locks", 0) != 0) {
        return FAIL_ERRNO("cannot delete %s", directory->path);
    }
    if (found) {
        return_memory(directory, &header, &file);
    }
    rmdir(directory->path); /* it stays if it holds more, is a symbolic link, or is not ours to remove */
    return 1;
}

int ph_delete(const struct kind *kind, const char *where)
{
    struct directory directory = {.kind = kind, .users = 1};
    TRY(ph_resolve(kind->noun, where, false, directory.path));
    int result = delete_files(&directory);
    ph_directory_leave(&directory);
    return result == LOST_RACE || (result == PIGEONHOLE_SYSTEM && errno == ENOENT) ? 0 : result;
}
