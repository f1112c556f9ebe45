/* Waiting for what no bell announces: a deadline, with spins and then growing naps. */
#pragma once

#include <pigeonhole.h>

/** How often a wait looks at the locks and the files. */
#define PATROL_NS (100 * PIGEONHOLE_MILLISECOND)

struct backoff {
    int64_t start;
    int64_t timeout;
    int64_t last_pause;
};

struct backoff ph_begin_wait(int64_t timeout_ns);

/** Pauses once. Returns 0 to try again, PIGEONHOLE_TIMED_OUT with no message, or another failure. */
int ph_pause(struct backoff *backoff, pigeonhole_memory *end);

/** For a step that another process is in the middle of. */
struct backoff ph_begin_race(void);

/** Naps, and says whether to try again. It keeps errno. */
bool ph_retry(struct backoff *race);

/** Sleeps until the descriptor, which may be -1, is readable. Returns 0 or PIGEONHOLE_INTERRUPTED. */
int ph_sleep_on(int descriptor, int64_t timeout_ns);

static inline long long in_milliseconds(int64_t nanoseconds)
{
    return nanoseconds < 0 ? 0 : nanoseconds / PIGEONHOLE_MILLISECOND;
}
