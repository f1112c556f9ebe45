/* Waits that release the GIL, and answer signals and close(). */
#include "native.h"

#include <time.h>

static const int64_t SLICE_NS = 100 * PIGEONHOLE_MILLISECOND;

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * PIGEONHOLE_SECOND + time.tv_nsec;
}

Wait wait_for(End *end, int64_t timeout_ns)
{
    return (Wait){.end = end, .timeout_ns = timeout_ns};
}

static int64_t time_left(Wait *wait)
{
    if (wait->timeout_ns == PIGEONHOLE_FOREVER) {
        return PIGEONHOLE_FOREVER;
    }
    int64_t time = now();
    if (wait->started_at == 0) {
        wait->started_at = time;
    }
    return Py_MAX(0, wait->timeout_ns - (time - wait->started_at));
}

int64_t begin_slice(Wait *wait)
{
    int64_t left = time_left(wait);
    wait->last = left <= SLICE_NS;
    if (wait->end) {
        wait->end->waiting = true;
    }
    wait->released = PyEval_SaveThread();
    return wait->last ? left : SLICE_NS;
}

void end_slice(Wait *wait)
{
    if (wait->released) {
        PyEval_RestoreThread(wait->released);
        wait->released = NULL;
        if (wait->end) {
            wait->end->waiting = false;
        }
    }
}

bool may_go_on(const Wait *wait)
{
    return PyErr_CheckSignals() == 0 && (!wait->end || check_open(wait->end));
}

bool is_over(Wait *wait)
{
    return wait->last && time_left(wait) == 0;
}

bool is_unfinished(const Wait *wait, int64_t result)
{
    return result == PIGEONHOLE_INTERRUPTED || (result == PIGEONHOLE_TIMED_OUT && !wait->last);
}
