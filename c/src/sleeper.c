#include "sleeper.h"

#include "backoff.h"
#include "host.h"

#include <errno.h>

#define DEFAULT_SPIN_NS 50000
/* How long a sleeper naps that is too short of descriptors or memory to use its bell. */
#define NAP_NS (5 * PIGEONHOLE_MILLISECOND)

enum { POLLS_PER_CLOCK = 16 };

void ph_init_sleeper(struct sleeper *sleeper, pigeonhole_memory *end, const struct sleep_steps *steps,
                     uint32_t bell_index, int64_t spin_ns)
{
    sleeper->end = end;
    sleeper->steps = steps;
    sleeper->bell_index = bell_index;
    sleeper->spin_ns = spin_ns == 0 ? DEFAULT_SPIN_NS : spin_ns;
    sleeper->backstop_at = ph_now() + PATROL_NS;
}

void ph_close_sleeper(struct sleeper *sleeper)
{
    if (sleeper->end != NULL) {
        ph_close_bell(&sleeper->bell, sleeper->end->directory, sleeper->bell_index);
    }
}

int ph_check_not_polling(const struct sleeper *sleeper)
{
    if (sleeper->is_polling) {
        return FAIL(PIGEONHOLE_BAD_STATE, "this end of %s is inside its handler, or in use by another thread",
                    sleeper->end->directory->path);
    }
    return 0;
}

int ph_refuse_poll(const struct sleeper *sleeper, const struct poll_request *request)
{
    TRY(ph_check_not_polling(sleeper));
    if (request->on_message == NULL) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "handler is NULL");
    }
    return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the limit must be 0 or more, not %d", request->limit);
}

static int64_t sooner(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool take_wakeup(struct sleeper *sleeper)
{
    return atomic_load(&sleeper->is_woken) && atomic_exchange(&sleeper->is_woken, false);
}

static void announce(struct sleeper *sleeper, int64_t now)
{
    if (sleeper->steps->announce != NULL && sleeper->steps->announce(sleeper->end)) {
        sleeper->backstop_at = now + PIGEONHOLE_MILLISECOND;
    }
}

static void run_backstop_if_due(struct sleeper *sleeper, int64_t now)
{
    if (now >= sleeper->backstop_at) {
        sleeper->backstop_at = now + PATROL_NS;
        if (sleeper->steps->look_at_all != NULL) {
            sleeper->steps->look_at_all(sleeper->end);
        }
    }
}

/** Returns 1 if the bell is bound and quiet, or 0 in a shortage. */
static int ready_bell(struct sleeper *sleeper)
{
    int bound = ph_bind_bell(&sleeper->bell, sleeper->end->directory, sleeper->bell_index);
    if (bound == PIGEONHOLE_SYSTEM && (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS)) {
        return 0;
    }
    return bound < 0 ? bound : ph_drain_bell(&sleeper->bell);
}

static int sleep_once(struct sleeper *sleeper, int64_t now, int64_t left)
{
    int ready = ready_bell(sleeper);
    if (ready <= 0) {
        return ready < 0 ? ready : ph_sleep_on(-1, sooner(left, NAP_NS));
    }
    announce(sleeper, now);
    /* A wakeup that came before the binding or the draining left nothing in the bell. */
    if (atomic_load(&sleeper->is_woken) || !sleeper->steps->try_sleep(sleeper->end)) {
        return 0;
    }
    return ph_sleep_on(ph_fd(sleeper->bell.events), sooner(left, sleeper->backstop_at - now));
}

/** Lets time pass, and returns how many polls are due. */
static int idle(struct sleeper *sleeper, int64_t now, int64_t waited, int64_t timeout_ns)
{
    if (waited >= sleeper->spin_ns) {
        TRY(sleep_once(sleeper, now, timeout_ns - waited));
        return 1;
    }
    if (waited >= sleeper->spin_ns / 2) {
        announce(sleeper, now); /* early, so that the rest of the spin finds any unfenced send */
    }
    return POLLS_PER_CLOCK;
}

int ph_await(struct sleeper *sleeper, poll_step poll, const struct poll_request *request, int64_t timeout_ns)
{
    sleeper->has_deferred = false;
    int done = poll(sleeper->end, request);
    if (done != 0 || request->limit == 0) {
        return done;
    }
    for (int64_t start = ph_now(), now = start;; now = ph_now()) {
        int64_t waited = now - start;
        bool is_last = waited >= timeout_ns || sleeper->has_deferred || take_wakeup(sleeper);
        run_backstop_if_due(sleeper, now);
        if (is_last || waited >= sooner(sleeper->spin_ns, PIGEONHOLE_MILLISECOND)) {
            TRY(ph_patrol_files(sleeper->end, now));
        }
        int polls = is_last ? 1 : idle(sleeper, now, waited, timeout_ns);
        TRY(polls);
        for (; polls > 0 && !sleeper->has_deferred; polls--) {
            done = poll(sleeper->end, request);
            if (done != 0) {
                return done;
            }
            spin_pause();
        }
        if (is_last) {
            return 0;
        }
    }
}

void ph_wakeup(struct sleeper *sleeper)
{
    atomic_store(&sleeper->is_woken, true);
    ph_wake_bell(&sleeper->bell);
}

int ph_sleeper_fd(struct sleeper *sleeper)
{
    TRY(ph_bind_bell(&sleeper->bell, sleeper->end->directory, sleeper->bell_index));
    return ph_fd(sleeper->bell.events);
}

int ph_prepare_wait(struct sleeper *sleeper)
{
    int64_t now = ph_now();
    TRY(ph_check_not_polling(sleeper));
    TRY(ph_patrol_files(sleeper->end, now));
    run_backstop_if_due(sleeper, now);
    int ready = ready_bell(sleeper);
    if (ready <= 0) {
        return ready < 0 ? ready : (int)in_milliseconds(NAP_NS);
    }
    announce(sleeper, now);
    if (take_wakeup(sleeper) || !sleeper->steps->try_sleep(sleeper->end)) {
        return 0;
    }
    return (int)in_milliseconds(sleeper->backstop_at - now + PIGEONHOLE_MILLISECOND - 1);
}
