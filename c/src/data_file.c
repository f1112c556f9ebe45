/* Creating and checking the file that the peers map. */
#include "access.h"
#include "directory.h"
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

int ph_allocate(const struct directory *directory, int file, size_t offset, size_t bytes)
{
    /* A signal undoes a call on tmpfs, so each is short enough to end between two. */
    const size_t step = 1 << 20;
    for (size_t done = 0; done < bytes;) {
        int cause = posix_fallocate(file, (off_t)(offset + done), (off_t)(bytes - done < step ? bytes - done : step));
        if (cause == 0) {
            done += step;
        } else if (cause != EINTR) {
            struct statvfs space = {0};
            (void)fstatvfs(file, &space);
            errno = cause;
            return FAIL_ERRNO("%s needs %zu bytes more, and its file system has %" PRIu64 " free", directory->path,
                              bytes - done, (uint64_t)space.f_bavail * space.f_frsize);
        }
    }
    return 0;
}

int ph_read_header(const struct directory *directory, struct header *header, struct stat *file)
{
    const struct kind *kind = directory->kind;
    memset(header, 0, sizeof *header);
    if (fstat(ph_fd(directory->file), file) != 0 || pread(ph_fd(directory->file), header, sizeof *header, 0) < 0) {
        return FAIL_ERRNO("cannot read %s/%s", directory->path, kind->file);
    }
    if (file->st_size > 0 && memcmp(header->magic, kind->magic, sizeof header->magic) != 0) {
        return FAIL(PIGEONHOLE_BAD_FILE,
                    "%s/%s is not a %s's file; check the path, as a %s needs a directory of its own", directory->path,
                    kind->file, kind->noun, kind->noun);
    }
    return 0;
}

/** Completes the last message, which says what is wrong. */
static int unusable(const struct directory *directory, const char *verdict)
{
    return FAIL(PIGEONHOLE_BAD_FILE, "%s/%s %s: %s; delete the %s to start afresh", directory->path,
                directory->kind->file, verdict, pigeonhole_error_message(), directory->kind->noun);
}

static int require_length(const struct directory *directory, const struct stat *file, size_t bytes)
{
    if ((size_t)file->st_size < bytes) {
        ph_describe("it has %jd of %zu bytes", (intmax_t)file->st_size, bytes);
        return unusable(directory, "is truncated");
    }
    return 0;
}

/** Works on a private copy of the header, so that no peer can change a size after its check. */
static int read_geometry(struct directory *directory)
{
    struct header header;
    struct stat file;
    TRY(ph_read_header(directory, &header, &file));
    TRY(require_length(directory, &file, sizeof header));
    if (header.version != FORMAT_VERSION || header.required_features != 0) {
        return FAIL(PIGEONHOLE_BAD_FILE,
                    "%s/%s has format version %u with the required features 0x%" PRIx64
                    ", and this release reads version %d with none; use a newer Pigeonhole",
                    directory->path, directory->kind->file, header.version, header.required_features, FORMAT_VERSION);
    }
    directory->id = header.id;
    directory->geometry.sizes = (struct sizes){header.peers, header.bytes, header.latest_tags, header.latest_bytes};
    if (directory->kind->measure(&directory->geometry) < 0) {
        return unusable(directory, "has a damaged header");
    }
    return require_length(directory, &file, file_bytes(&directory->geometry));
}

int ph_load_file(struct directory *directory)
{
    ph_unmap(&directory->mapping);
    ph_close(&directory->file);
    directory->file = OWN(openat(ph_fd(directory->folder), directory->kind->file, O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (ph_fd(directory->file) < 0) {
        return errno == ENOENT ? 0 : FAIL_ERRNO("cannot open %s/%s", directory->path, directory->kind->file);
    }
    TRY(read_geometry(directory));
    if (!ph_map(&directory->mapping, ph_fd(directory->file), file_bytes(&directory->geometry))) {
        return FAIL_ERRNO("cannot map %s/%s", directory->path, directory->kind->file);
    }
    return 1;
}

static int fill_draft(const struct directory *directory, int draft, const struct geometry *geometry, gid_t group)
{
    struct stat file;
    struct stat locks;
    if (ftruncate(draft, (off_t)file_bytes(geometry)) != 0 || fstat(draft, &file) != 0 ||
        fstat(ph_fd(directory->locks), &locks) != 0) {
        return FAIL_ERRNO("cannot create %s", directory->path);
    }
    TRY(ph_allocate(directory, draft, 0, geometry->control_bytes));
    struct header header = {
        .version = FORMAT_VERSION,
        .peers = geometry->sizes.peers,
        .bytes = geometry->sizes.bytes,
        .latest_tags = geometry->sizes.latest_tags,
        .latest_bytes = geometry->sizes.latest_bytes,
        .id = ph_random(),
        .file_inode = file.st_ino,
        .locks_inode = locks.st_ino,
    };
    memcpy(header.magic, directory->kind->magic, sizeof header.magic);
    ph_boot_id(header.boot_id);
    if (pwrite(draft, &header, sizeof header, 0) != sizeof header) {
        return FAIL_ERRNO("cannot create %s", directory->path);
    }
    /* Of two kinds that are created at once, at least one sees the other's draft. */
    TRY(ph_check_contents(directory, REMOVE_NOTHING));
    TRY(ph_share(ph_fd(directory->locks), group, directory->path));
    TRY(ph_share(ph_fd(directory->folder), group, directory->path));
    return ph_share(draft, group, directory->path);
}

static int publish_draft(const struct directory *directory, const char *draft, bool replace)
{
    int folder = ph_fd(directory->folder);
    const char *file = directory->kind->file;
    bool done =
        replace ? ph_copy_access(ph_fd(directory->file), folder, draft) && renameat(folder, draft, folder, file) == 0
                : linkat(folder, draft, folder, file, 0) == 0 || errno == EEXIST;
    return done ? 0 : FAIL_ERRNO("cannot create %s/%s", directory->path, file);
}

int ph_create_file(const struct directory *directory, const struct geometry *geometry, gid_t group, bool replace)
{
    char name[NAME_MAX];
    (void)snprintf(name, sizeof name, "%s.draft-%" PRIx64, directory->kind->file, ph_random());
    struct descriptor draft =
        OWN(openat(ph_fd(directory->folder), name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE));
    if (ph_fd(draft) < 0) {
        return FAIL_ERRNO("cannot create %s/%s", directory->path, name);
    }
    int result = fill_draft(directory, ph_fd(draft), geometry, group);
    if (result == 0) {
        result = publish_draft(directory, name, replace);
    }
    int cause = errno;
    unlinkat(ph_fd(directory->folder), name, 0);
    ph_close(&draft);
    errno = cause;
    return result;
}
