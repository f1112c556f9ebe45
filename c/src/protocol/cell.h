/* A cell and the steps of both sides on it: docs/call-format.md. */
#pragma once

#include "frames.h"

enum { CALL_REQUEST = 1, CALL_WITHDRAWN, CALL_REPLY, CALL_FAILED, CALL_DROPPED };
enum { MAX_FAILURE_BYTES = 4088, CALL_NUMBERS = 16 };

struct cell_entry {
    word epoch;
    word pid;
    word sleeping;
    word failures;
    char apart_from_the_responder[96];
    word taken;
    word calls;
    char reserved[112];
};
LIES_AT(cell_entry, taken, 128);
LIES_AT(cell_entry, reserved[112], 256);

struct cell {
    struct cell_entry *entry;
    word *trailer; /* the cell's last word */
    uint32_t max_size;
};

static inline word *cell_payload(const struct cell *cell, uint64_t bytes)
{
    return cell->trailer + 1 - bytes / sizeof(uint64_t);
}

static inline uint32_t call_kind(uint64_t trailer)
{
    return (uint32_t)(trailer >> 56) & 0xF;
}

static inline uint32_t call_number(uint64_t trailer)
{
    return (uint32_t)(trailer >> 60);
}

static inline uint32_t number_after(uint64_t trailer)
{
    return (call_number(trailer) + 1) % CALL_NUMBERS;
}

static inline uint64_t with_kind(uint64_t trailer, uint64_t kind)
{
    return (trailer & ~(UINT64_C(0xF) << 56)) | kind << 56;
}

static inline uint64_t answer_to(uint64_t request, uint32_t kind, uint64_t size)
{
    return with_kind(request, kind) >> 32 << 32 | size;
}

static inline bool is_unanswered(uint64_t trailer, uint64_t request)
{
    return trailer == with_kind(request, CALL_REQUEST) || trailer == with_kind(request, CALL_WITHDRAWN);
}

static inline bool is_answer(const struct cell *cell, uint64_t trailer, uint64_t request)
{
    uint32_t kind = call_kind(trailer);
    uint32_t size = size_of(trailer);
    bool fits = (kind == CALL_REPLY && size <= cell->max_size) || (kind == CALL_FAILED && size <= MAX_FAILURE_BYTES) ||
                (kind == CALL_DROPPED && size == 0);
    return fits && trailer == answer_to(request, kind, size);
}

/* ---- The caller ---- */

enum withdrawal { NOT_RUN, MAY_HAVE_RUN, ANSWERED };

struct cell_caller {
    struct cell cell;
    uint64_t request;
    uint64_t answer; /* the last trailer found that was not the request */
    uint32_t number; /* of the next call */
    bool is_held;
    bool is_sleeping;
};

static inline enum withdrawal withdraw(struct cell_caller *caller)
{
    struct cell *cell = &caller->cell;
    do {
        caller->answer = load_acquire(cell->trailer);
        if (is_answer(cell, caller->answer, caller->request)) {
            return ANSWERED;
        }
    } while (!compare_and_set(cell->trailer, caller->answer, with_kind(caller->request, CALL_WITHDRAWN)));
    fence_full();                                       /* [take] the caller's fence */
    uint64_t taken = load_acquire(&cell->entry->taken); /* [let-go] acquire */
    if (taken == caller->request) {
        caller->is_held = true;
        return MAY_HAVE_RUN;
    }
    if (taken != 0 && call_number(taken) == caller->number) {
        caller->number = number_after(taken); /* or a stopped responder's old record would fit a new call */
    }
    bool was_intact = is_unanswered(caller->answer, caller->request);
    caller->answer = load_acquire(cell->trailer); /* the record may be gone because the call is over */
    if (is_answer(cell, caller->answer, caller->request)) {
        return ANSWERED;
    }
    return was_intact ? NOT_RUN : MAY_HAVE_RUN;
}

/** `caller` starts as zeros. It withdraws any call that the last caller left. */
static inline void attach_caller(struct cell_caller *caller, struct cell cell)
{
    store_relaxed(&cell.entry->sleeping, 0);
    uint64_t left = load_acquire(cell.trailer);
    caller->cell = cell;
    caller->request = with_kind(left, CALL_REQUEST);
    caller->number = number_after(left);
    if (is_unanswered(left, caller->request)) {
        withdraw(caller);
    }
}

static inline bool is_cell_free(struct cell_caller *caller)
{
    if (caller->is_held) {
        caller->is_held = load_acquire(&caller->cell.entry->taken) == caller->request; /* [let-go] acquire */
    }
    return !caller->is_held;
}

static inline void post_request(struct cell_caller *caller, uint32_t tag, uint64_t size)
{
    uint64_t request = with_kind((uint64_t)caller->number << 60 | (uint64_t)tag << 32 | size, CALL_REQUEST);
    store_release(caller->cell.trailer, request); /* [request] release */
    caller->request = request;
    caller->number = number_after(request);
}

static inline bool is_pending(struct cell_caller *caller)
{
    caller->answer = load_acquire(caller->cell.trailer); /* [answer] acquire */
    return caller->answer == caller->request;
}

/** Returns false if what the caller waits for has come. */
static inline bool caller_try_sleep(struct cell_caller *caller)
{
    caller->is_sleeping = true;
    store_relaxed(&caller->cell.entry->sleeping, 1);
    fence_full(); /* [caller-sleep] the caller's fence */
    return load_acquire(caller->is_held ? &caller->cell.entry->taken : caller->cell.trailer) == caller->request;
}

static inline void caller_stay_awake(struct cell_caller *caller)
{
    if (caller->is_sleeping) {
        caller->is_sleeping = false;
        store_relaxed(&caller->cell.entry->sleeping, 0);
    }
}

/* ---- The responder ---- */

struct cell_responder {
    struct cell cell;
    uint64_t seen; /* the last trailer that it stored, took or passed over */
    uint64_t calls;
    bool is_holding;
    bool owes_ring; /* set when it has let go of a cell whose caller sleeps */
};

static inline void let_go(struct cell_responder *responder)
{
    struct cell_entry *entry = responder->cell.entry;
    store_release(&entry->taken, 0); /* [let-go] release */
    fence_full();                    /* [caller-sleep] the responder's fence */
    responder->owes_ring = load_relaxed(&entry->sleeping) != 0;
}

/** `responder` starts as zeros. It drops any call that the last responder died with. */
static inline void attach_responder(struct cell_responder *responder, struct cell cell)
{
    responder->cell = cell;
    responder->calls = load_relaxed(&cell.entry->calls);
    uint64_t taken = load_acquire(&cell.entry->taken);
    if (taken != 0) {
        uint64_t found = load_acquire(cell.trailer);
        while (is_unanswered(found, taken) &&
               !compare_and_set(cell.trailer, found, answer_to(taken, CALL_DROPPED, 0))) {
            found = load_acquire(cell.trailer);
        }
        let_go(responder);
    }
}

static inline bool has_news(const struct cell_responder *responder)
{
    return load_acquire(responder->cell.trailer) != responder->seen;
}

static inline void post_answer(struct cell_responder *responder, uint32_t kind, uint64_t size)
{
    uint64_t answer = answer_to(responder->seen, kind, size);
    store_release(responder->cell.trailer, answer); /* [answer] release */
    responder->seen = answer;
    responder->is_holding = false;
    let_go(responder);
}

/** Returns true if it has taken a request, which is then `seen`. */
static inline bool take_request(struct cell_responder *responder)
{
    struct cell *cell = &responder->cell;
    uint64_t found = load_acquire(cell->trailer);
    if (found == responder->seen) {
        return false;
    }
    if (responder->is_holding) { /* the caller has given up a kept call */
        post_answer(responder, CALL_DROPPED, 0);
        return false;
    }
    if (call_kind(found) != CALL_REQUEST || size_of(found) > cell->max_size) {
        responder->seen = found;
        return false;
    }
    store_release(&cell->entry->taken, found);
    fence_full();                               /* [take] the responder's fence */
    if (load_acquire(cell->trailer) != found) { /* [request] acquire */
        let_go(responder);
        return false;
    }
    responder->seen = found;
    responder->is_holding = true;
    store_relaxed(&cell->entry->calls, ++responder->calls);
    return true;
}
