/* A caller's state: caller.c gives it a cell, and call.c makes its calls. */
#pragma once

#include "responder_watch.h"
#include "service.h"

/** A request is ASIDE while the responder still holds the cell for a call that was given up. */
enum phase { IDLE, ASIDE, POSTED };

struct pigeonhole_caller {
    pigeonhole_memory end;
    struct cell_caller steps;
    struct raiser raiser;
    uint64_t epoch; /* 0 until it has joined */
    uint64_t calls;
    uint64_t reply_bytes;
    enum phase phase;
    uint32_t index;
    uint32_t aside_tag;
    size_t aside_size;
    bool writes_aside;
    bool responder_died;
    bool may_have_run;
    struct responder_watch watch;
    struct sleeper sleeper;
};

extern const struct claim_steps ph_request_steps;
extern const struct sleep_steps ph_caller_sleep_steps;

static inline bool has_its_cell(const pigeonhole_caller *caller)
{
    return load_relaxed(&caller->steps.cell.entry->epoch) == caller->epoch;
}

/** Ends the outstanding call, if there is one. */
enum withdrawal ph_withdraw_call(pigeonhole_caller *caller);
