#include "end.h"

#include "backoff.h"
#include "binding.h"
#include "locks.h"
#include "protocol/frames.h"

#include <fcntl.h>
#include <stdlib.h>

/* Ends that different threads use share no cache line, nor a pair of them. */
enum { APART = 2 * LINE };

static int open_locks(pigeonhole_memory *end)
{
    struct directory *directory = end->directory;
    TRY(ph_check_in_place(directory));
    end->locks = OWN(openat(ph_fd(directory->folder), "locks", O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (ph_fd(end->locks) < 0) {
        return FAIL_ERRNO("cannot open %s/locks", directory->path);
    }
    return ph_check_in_place(directory); /* so the file that was opened is the directory's own */
}

void *ph_new_end(struct directory *directory, size_t bytes, int *failure)
{
    pigeonhole_memory *end = aligned_alloc(APART, round_up(bytes, APART));
    if (end == NULL) {
        *failure = FAIL_ERRNO("cannot join %s", directory->path);
        return NULL;
    }
    memset(end, 0, bytes);
    end->directory = directory;
    atomic_init(&end->references, 1);
    ph_directory_use(directory);
    *failure = open_locks(end);
    if (*failure < 0) {
        ph_close_end(end);
        return NULL;
    }
    return end;
}

void ph_close_end(pigeonhole_memory *end)
{
    memset(end->claims, 0, sizeof end->claims);
    ph_unlock(ph_fd(end->locks), 0, 0); /* a child between its fork and its exec may still have the descriptor */
    ph_close(&end->locks);
    ph_directory_leave(end->directory);
    pigeonhole_memory_release(end);
}

void pigeonhole_memory_retain(pigeonhole_memory *memory)
{
    if (memory != NULL) {
        atomic_fetch_add_explicit(&memory->references, 1, memory_order_relaxed);
    }
}

void pigeonhole_memory_release(pigeonhole_memory *memory)
{
    if (memory != NULL && atomic_fetch_sub(&memory->references, 1) == 1) {
        ph_directory_release(memory->directory);
        free(memory->aside);
        free(memory);
    }
}

int ph_allocate_aside(pigeonhole_memory *end, size_t bytes)
{
    if (end->aside == NULL) {
        end->aside = aligned_alloc(APART, round_up(bytes, APART));
    }
    return end->aside == NULL ? FAIL_ERRNO("cannot allocate %zu bytes for a message of %s", bytes, end->directory->path)
                              : 0;
}

int ph_try_own(pigeonhole_memory *end, uint32_t role)
{
    return ph_try_lock(ph_fd(end->locks), F_WRLCK, owner_byte(role), 1);
}

void ph_disown(pigeonhole_memory *end, uint32_t role)
{
    ph_unlock(ph_fd(end->locks), owner_byte(role), 1);
}

int ph_begin_epoch(pigeonhole_memory *end, uint32_t role, uint64_t epoch)
{
    int locked = ph_try_lock(ph_fd(end->locks), F_WRLCK, alive_byte(role, epoch), 1);
    if (locked == 0) {
        return FAIL(PIGEONHOLE_DAMAGED, "%s has damaged locks or epochs; delete the %s to start afresh",
                    end->directory->path, end->directory->kind->noun);
    }
    return locked;
}

/** Returns 1 with the name, or for "" with role 0, or 0 when the time is over. Onlookers can count those who wait. */
static int stand_by(pigeonhole_memory *end, const char *name, int64_t timeout_ns)
{
    uint64_t wanted = name[0] == '\0' ? owner_byte(LEAD_ROLE) : ph_name_byte(name);
    uint64_t first = ph_standby_byte(name);
    for (uint64_t at = first; at < first + STANDBY_BYTES && ph_try_lock(ph_fd(end->locks), F_WRLCK, at, 1) == 0;) {
        at++;
    }
    int result = 0;
    for (struct backoff wait = ph_begin_wait(timeout_ns); result == 0;) {
        result = ph_pause(&wait, end);
        result = result < 0 ? result : ph_try_lock(ph_fd(end->locks), F_WRLCK, wanted, 1);
    }
    ph_unlock(ph_fd(end->locks), first, STANDBY_BYTES);
    return result == PIGEONHOLE_TIMED_OUT ? 0 : result;
}

int ph_take_lead(pigeonhole_memory *end, const char *peer, int64_t standby_ns, word *last, uint64_t *epoch)
{
    const char *path = end->directory->path;
    int owned = ph_try_own(end, LEAD_ROLE);
    if (owned == 0 && standby_ns <= 0) {
        return FAIL(PIGEONHOLE_BUSY, "%s already has a live %s; close it, or stand by with a timeout", path, peer);
    }
    if (owned == 0 && (owned = stand_by(end, "", standby_ns)) == 0) {
        return FAIL(PIGEONHOLE_TIMED_OUT, "%s still has a live %s after %lld ms", path, peer,
                    in_milliseconds(standby_ns));
    }
    TRY(owned);
    TRY(ph_check_in_place(end->directory));
    *epoch = epoch_after(load_acquire(last));
    return ph_begin_epoch(end, LEAD_ROLE, *epoch);
}

int ph_lock_name(pigeonhole_memory *end, const char *peer, const char *name, int64_t standby_ns)
{
    int locked = name[0] == '\0' ? 1 : ph_try_lock(ph_fd(end->locks), F_WRLCK, ph_name_byte(name), 1);
    if (locked != 0) {
        return locked;
    }
    const char *path = end->directory->path;
    if (standby_ns <= 0) {
        return FAIL(PIGEONHOLE_NAME_TAKEN,
                    "a live %s is already named '%s' in %s; close it, use another name, or stand by with a timeout",
                    peer, name, path);
    }
    locked = stand_by(end, name, standby_ns);
    if (locked == 0) {
        return FAIL(PIGEONHOLE_TIMED_OUT, "%s still has a live %s named '%s' after %lld ms", path, peer, name,
                    in_milliseconds(standby_ns));
    }
    return locked < 0 ? locked : ph_check_in_place(end->directory);
}

void ph_set_retrying(void *end, bool is_retrying)
{
    ((pigeonhole_memory *)end)->is_retrying = is_retrying;
}

int ph_patrol_files(pigeonhole_memory *end, int64_t now)
{
    if (now < end->patrol_at) {
        return ph_check_current(end->directory);
    }
    TRY(ph_check_in_place(end->directory));
    end->patrol_at = now + 4 * PATROL_NS;
    return 0;
}
