/* The one loop behind every receive, wakeup and prepare_wait: spin, announce the sleep, sleep, and look regardless. */
#pragma once

#include "bell.h"
#include "end.h"

/** What an end does for the loop. */
struct sleep_steps {
    /** Asks peers to fence. Returns true if one of them may have missed that, so that a look is due soon. May be NULL.
     */
    bool (*announce)(pigeonhole_memory *end);
    /** Asks peers to ring, fences, and looks once more. Returns false if there is work. */
    bool (*try_sleep)(pigeonhole_memory *end);
    /** The backstop: finds what no ring announced. May be NULL. */
    void (*look_at_all)(pigeonhole_memory *end);
};

/** What the user asked a poll for. */
struct poll_request {
    union {
        pigeonhole_handler on_message;
        pigeonhole_call_handler on_call;
    };
    void *context;
    int limit;
};

/** Returns how much it did, or a failure. */
typedef int (*poll_step)(pigeonhole_memory *end, const struct poll_request *request);

struct sleeper {
    bool is_polling;   /* so a handler is the caller */
    bool has_deferred; /* the last poll left a message for later, so a wait would not sleep */
    atomic_bool is_woken;
    uint32_t bell_index;
    pigeonhole_memory *end;
    const struct sleep_steps *steps;
    int64_t spin_ns;
    int64_t backstop_at;
    struct bell bell;
};

/** `spin_ns` is the option, where 0 is the default. */
void ph_init_sleeper(struct sleeper *sleeper, pigeonhole_memory *end, const struct sleep_steps *steps,
                     uint32_t bell_index, int64_t spin_ns);
void ph_close_sleeper(struct sleeper *sleeper);

/** Polls until that does something or fails. Returns 0 after the timeout, a wakeup or a deferral. */
int ph_await(struct sleeper *sleeper, poll_step poll, const struct poll_request *request, int64_t timeout_ns);

void ph_wakeup(struct sleeper *sleeper);
int ph_sleeper_fd(struct sleeper *sleeper);
int ph_prepare_wait(struct sleeper *sleeper);

/** Refuses a call from inside the end's own handler. */
int ph_check_not_polling(const struct sleeper *sleeper);

COLD int ph_refuse_poll(const struct sleeper *sleeper, const struct poll_request *request);

static inline int check_poll(const struct sleeper *sleeper, const struct poll_request *request)
{
    return LIKELY(request->on_message != NULL && request->limit >= 0 && !sleeper->is_polling)
               ? 0
               : ph_refuse_poll(sleeper, request);
}
