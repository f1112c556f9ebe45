#include "backoff.h"

#include "end.h"
#include "host.h"

#include <errno.h>
#include <poll.h>

#define SPIN_NS 20000
#define MIN_RETRY_NS 50000
#define MAX_NAP_NS (10 * PIGEONHOLE_MILLISECOND)
#define RACE_NS (2 * PIGEONHOLE_SECOND)

int ph_sleep_on(int descriptor, int64_t timeout_ns)
{
    /* Unlike epoll_wait, this fails only for a handler, and not when the process is stopped and continued. */
    struct pollfd watched = {.fd = descriptor, .events = POLLIN};
    struct timespec timeout = {timeout_ns / PIGEONHOLE_SECOND, timeout_ns % PIGEONHOLE_SECOND};
    if (ppoll(&watched, 1, &timeout, NULL) < 0 && errno == EINTR) {
        return FAIL(PIGEONHOLE_INTERRUPTED, "a signal interrupted the wait");
    }
    return 0;
}

static int64_t nap_after(const struct backoff *backoff, int64_t waited)
{
    int64_t nap = waited / 8 < MAX_NAP_NS ? waited / 8 : MAX_NAP_NS;
    return nap < backoff->timeout - waited ? nap : backoff->timeout - waited;
}

struct backoff ph_begin_wait(int64_t timeout_ns)
{
    int64_t now = ph_now();
    return (struct backoff){now, timeout_ns, now};
}

int ph_pause(struct backoff *backoff, pigeonhole_memory *end)
{
    int64_t now = ph_now();
    int64_t waited = now - backoff->start;
    if (waited < SPIN_NS && waited < backoff->timeout) {
        spin_pause();
        return 0;
    }
    TRY(ph_patrol_files(end, now));
    return waited >= backoff->timeout ? PIGEONHOLE_TIMED_OUT : ph_sleep_on(-1, nap_after(backoff, waited));
}

struct backoff ph_begin_race(void)
{
    return ph_begin_wait(RACE_NS);
}

bool ph_retry(struct backoff *race)
{
    int64_t now = ph_now();
    if (now - race->last_pause > PATROL_NS) { /* time in which this process was stopped does not count */
        race->start += now - race->last_pause - PATROL_NS;
    }
    race->last_pause = now;
    int64_t waited = now - race->start;
    if (waited >= race->timeout) {
        return false;
    }
    int cause = errno;
    (void)ph_sleep_on(-1, MIN_RETRY_NS + nap_after(race, waited));
    errno = cause;
    return true;
}
