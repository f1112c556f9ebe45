#include "locks.h"

#include "error.h"

#include <errno.h>
#include <fcntl.h>

static uint64_t fnv1a(const char *text)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (; *text != '\0'; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
    }
    return hash;
}

uint64_t ph_name_byte(const char *name)
{
    return (UINT64_C(1) << 60) + (fnv1a(name) >> 4);
}

uint64_t ph_standby_byte(const char *name)
{
    return (UINT64_C(1) << 61) + STANDBY_BYTES * (fnv1a(name) >> 8);
}

static struct flock range(short type, uint64_t start, uint64_t bytes)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)start, .l_len = (off_t)bytes};
}

int ph_try_lock(int locks, short type, uint64_t start, uint64_t bytes)
{
    struct flock lock = range(type, start, bytes);
    if (fcntl(locks, F_OFD_SETLK, &lock) == 0) {
        return 1;
    }
    return errno == EAGAIN || errno == EACCES ? 0 : FAIL_ERRNO("cannot take a lock; use a local file system");
}

void ph_unlock(int locks, uint64_t start, uint64_t bytes)
{
    int cause = errno;
    struct flock lock = range(F_UNLCK, start, bytes);
    (void)fcntl(locks, F_OFD_SETLK, &lock);
    errno = cause;
}

int ph_is_locked(int locks, uint64_t start, uint64_t bytes)
{
    /* F_OFD_GETLK would hide the descriptor's own locks. A read lock is asked for, as another prober may hold one. */
    struct flock lock = range(F_RDLCK, start, bytes);
    if (fcntl(locks, F_GETLK, &lock) != 0) {
        return FAIL_ERRNO("cannot probe a lock");
    }
    return lock.l_type != F_UNLCK;
}
