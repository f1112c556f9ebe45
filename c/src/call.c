/* One call, from its request to its reply or its failure. */
#include "caller.h"

/* Looks for a quick reply, before the wait reads the clock. */
enum { EAGER_LOOKS = 32 };

static int check_current(const pigeonhole_caller *caller)
{
    return LIKELY(has_its_cell(caller)) ? 0 : ph_lost(caller->end.directory, "caller");
}

COLD static int refuse(pigeonhole_caller *caller, uint32_t tag, bool has_data, size_t size)
{
    const char *path = caller->end.directory->path;
    TRY(ph_check_message(&caller->end, tag, has_data));
    TRY(check_current(caller));
    if (caller->phase != IDLE) {
        return FAIL(
            PIGEONHOLE_BAD_STATE,
            "the caller in cell %u of %s has a call outstanding; take its reply, give it up by awaiting it with a "
            "timeout of 0, or open another caller",
            caller->index, path);
    }
    return FAIL(PIGEONHOLE_BAD_ARGUMENT,
                "the length is %zu, and a request to %s may have %u bytes at most; create the service "
                "with a larger max_message_bytes",
                size, path, caller->steps.cell.max_size);
}

static inline int begin(pigeonhole_caller *caller, uint32_t tag, bool has_data, size_t size)
{
    REQUIRE(caller);
    caller->may_have_run = false;
    if (UNLIKELY(!has_data || tag > PIGEONHOLE_MAX_TAG || size > caller->steps.cell.max_size || caller->phase != IDLE ||
                 is_claiming(&caller->end) || !has_its_cell(caller))) {
        return refuse(caller, tag, has_data, size);
    }
    caller->writes_aside = !is_cell_free(&caller->steps);
    return UNLIKELY(caller->writes_aside) ? ph_allocate_aside(&caller->end, caller->steps.cell.max_size) : 0;
}

static inline void *room_for(const pigeonhole_caller *caller, size_t size)
{
    return caller->writes_aside ? caller->end.aside : cell_payload(&caller->steps.cell, frame_bytes(size));
}

static inline void post(pigeonhole_caller *caller, uint32_t tag, size_t size)
{
    post_request(&caller->steps, tag, size);
    caller->phase = POSTED;
    raise_and_ring(&caller->raiser, &caller->end);
}

static inline void send_request(pigeonhole_caller *caller, uint32_t tag, size_t size)
{
    if (LIKELY(!caller->writes_aside)) {
        post(caller, tag, size);
    } else {
        caller->aside_tag = tag;
        caller->aside_size = size;
        caller->phase = ASIDE;
    }
    caller->calls++;
}

int pigeonhole_start_call(pigeonhole_caller *caller, uint32_t tag, const void *data, size_t size)
{
    TRY(begin(caller, tag, data != NULL || size == 0, size));
    char *room = room_for(caller, size);
    /* The source may be the last reply, which lies in the cell. */
    if (UNLIKELY((uintptr_t)data - (uintptr_t)room + size < 2 * size)) {
        memmove(room, data, size);
    } else {
        copy_payload(room, data, size);
    }
    send_request(caller, tag, size);
    return 0;
}

int pigeonhole_caller_claim(pigeonhole_caller *caller, uint32_t tag, size_t capacity, pigeonhole_claim *claim)
{
    REQUIRE(claim);
    TRY(begin(caller, tag, true, capacity));
    open_claim(&caller->end, OWN_CLAIM, tag, room_for(caller, capacity), capacity, claim);
    return 0;
}

static int64_t commit_request(pigeonhole_memory *end, struct claim claim, size_t size)
{
    pigeonhole_caller *caller = (pigeonhole_caller *)end;
    TRY(check_current(caller));
    if (room_for(caller, size) != room_for(caller, claim.capacity)) { /* a request ends at the cell's end */
        memmove(room_for(caller, size), room_for(caller, claim.capacity), size);
    }
    send_request(caller, (uint32_t)claim.subject, size);
    return 0;
}

const struct claim_steps ph_request_steps = {commit_request, NULL};

static inline void end_call(pigeonhole_caller *caller)
{
    caller->phase = IDLE;
    caller->responder_died = false;
    caller_stay_awake(&caller->steps);
}

enum withdrawal ph_withdraw_call(pigeonhole_caller *caller)
{
    enum withdrawal outcome = caller->phase == POSTED ? withdraw(&caller->steps) : NOT_RUN;
    end_call(caller);
    if (outcome == MAY_HAVE_RUN) {
        raise_and_ring(&caller->raiser, &caller->end); /* so that a responder that has kept the call drops it */
    }
    return outcome;
}

static int died(const pigeonhole_caller *caller)
{
    return FAIL(PIGEONHOLE_RESPONDER_DIED, "the responder of %s died or closed", caller->end.directory->path);
}

/** Completes the last message, which says why the call failed. */
static int fail_call(pigeonhole_caller *caller, int code, bool may_have_run)
{
    caller->may_have_run = may_have_run;
    if (has_its_cell(caller)) {
        add_to_count(&caller->steps.cell.entry->failures, 1);
    }
    return FAIL(code, "%s; the call %s", pigeonhole_error_message(), may_have_run ? "may have run" : "did not run");
}

COLD static int report_refusal(pigeonhole_caller *caller)
{
    uint64_t answer = caller->steps.answer;
    if (call_kind(answer) == CALL_DROPPED) {
        return fail_call(caller, died(caller), true);
    }
    char text[MAX_FAILURE_BYTES + 1];
    memcpy(text, cell_payload(&caller->steps.cell, bytes_of(answer)), size_of(answer));
    text[size_of(answer)] = '\0';
    return fail_call(caller,
                     FAIL(PIGEONHOLE_HANDLER_FAILED, "the handler of %s failed: %s", caller->end.directory->path, text),
                     true);
}

/** Returns 1 with the reply. */
static inline int read_answer(pigeonhole_caller *caller, pigeonhole_message *reply)
{
    uint64_t answer = caller->steps.answer;
    if (UNLIKELY(call_kind(answer) != CALL_REPLY)) {
        return report_refusal(caller);
    }
    *reply = (pigeonhole_message){
        .data = guess_payload(&caller->steps.cell, answer, &caller->reply_bytes),
        .size = size_of(answer),
        .position = (int64_t)caller->calls,
        .tag = tag_of(answer),
        .slot = caller->index,
        .sender_name = "",
        .memory = &caller->end,
    };
    return 1;
}

/** Gives the call up for the failure that the last message describes, unless it turns out to have been answered. */
COLD static int give_up(pigeonhole_caller *caller, int code, pigeonhole_message *reply)
{
    if (!has_its_cell(caller)) { /* so the request cannot be withdrawn */
        bool was_posted = caller->phase == POSTED;
        caller->phase = IDLE;
        return fail_call(caller, ph_lost(caller->end.directory, "caller"), was_posted);
    }
    enum withdrawal outcome = ph_withdraw_call(caller);
    if (outcome == ANSWERED && call_kind(caller->steps.answer) != CALL_DROPPED) {
        return read_answer(caller, reply);
    }
    return fail_call(caller, code, outcome != NOT_RUN);
}

static inline int finish(pigeonhole_caller *caller, pigeonhole_message *reply)
{
    if (UNLIKELY(caller->responder_died)) {
        return give_up(caller, died(caller), reply);
    }
    if (UNLIKELY(!is_answer(&caller->steps.cell, caller->steps.answer, caller->steps.request) ||
                 !has_its_cell(caller))) {
        return give_up(caller,
                       FAIL(PIGEONHOLE_DAMAGED, "something overwrote the memory of cell %u of %s", caller->index,
                            caller->end.directory->path),
                       reply);
    }
    end_call(caller);
    return read_answer(caller, reply);
}

/** Also sends a request that was aside, once the cell is free. */
static inline int has_ended(pigeonhole_memory *end, const struct poll_request *unused)
{
    (void)unused;
    pigeonhole_caller *caller = (pigeonhole_caller *)end;
    if (LIKELY(caller->phase == POSTED)) {
        return !is_pending(&caller->steps) || caller->responder_died;
    }
    TRY(check_current(caller));
    if (!caller->responder_died && is_cell_free(&caller->steps)) {
        copy_payload(cell_payload(&caller->steps.cell, frame_bytes(caller->aside_size)), end->aside,
                     caller->aside_size);
        post(caller, caller->aside_tag, caller->aside_size);
    }
    return caller->responder_died;
}

static bool try_sleep_on_cell(pigeonhole_memory *end)
{
    pigeonhole_caller *caller = (pigeonhole_caller *)end;
    return caller->phase == IDLE ||
           (!caller->responder_died && (caller->phase == POSTED || !is_cell_free(&caller->steps)) &&
            caller_try_sleep(&caller->steps));
}

static void look_at_responder(pigeonhole_memory *end)
{
    pigeonhole_caller *caller = (pigeonhole_caller *)end;
    if (caller->phase != IDLE && look_for_death(&caller->watch, end->directory, caller->calls)) {
        caller->responder_died = true;
    }
}

const struct sleep_steps ph_caller_sleep_steps = {NULL, try_sleep_on_cell, look_at_responder};

static int wait_for_end(pigeonhole_caller *caller, int64_t wait_ns)
{
    static const struct poll_request one = {.limit = 1};
    if (wait_ns <= 0) {
        int ended = has_ended(&caller->end, &one);
        if (ended == 0) {
            look_at_responder(&caller->end);
        }
        return ended != 0 ? ended : caller->responder_died;
    }
    for (int look = 0; look < EAGER_LOOKS && caller->phase == POSTED && caller->sleeper.spin_ns > 0; look++) {
        if (!is_pending(&caller->steps)) {
            return 1;
        }
        spin_pause();
    }
    return ph_await(&caller->sleeper, has_ended, &one, wait_ns);
}

int pigeonhole_try_reply(pigeonhole_caller *caller, int64_t wait_ns, pigeonhole_message *reply)
{
    REQUIRE(caller);
    REQUIRE(reply);
    if (UNLIKELY(caller->phase == IDLE)) {
        TRY(check_current(caller));
        return FAIL(PIGEONHOLE_BAD_STATE, "the caller in cell %u of %s has no call outstanding; start one first",
                    caller->index, caller->end.directory->path);
    }
    int ended = wait_for_end(caller, wait_ns);
    if (LIKELY(ended > 0)) {
        return finish(caller, reply);
    }
    return ended == 0 || ended == PIGEONHOLE_INTERRUPTED ? ended : give_up(caller, ended, reply);
}

COLD static int time_out(pigeonhole_caller *caller, int64_t timeout_ns, pigeonhole_message *reply)
{
    const struct directory *directory = caller->end.directory;
    if (has_just_died(&caller->watch, directory)) {
        return give_up(caller, died(caller), reply);
    }
    const char *why = caller->phase == ASIDE ? "the responder is still busy with an earlier call"
                                             : "the responder is attached but slow";
    if (is_dead(directory, load_acquire(&caller->raiser.signals->epoch))) {
        why = "no responder is attached";
    }
    return give_up(caller,
                   FAIL(PIGEONHOLE_TIMED_OUT, "%s did not reply within %lld ms: %s", directory->path,
                        in_milliseconds(timeout_ns), why),
                   reply);
}

int pigeonhole_await_reply(pigeonhole_caller *caller, int64_t timeout_ns, pigeonhole_message *reply)
{
    int replied = pigeonhole_try_reply(caller, timeout_ns, reply);
    TRY(replied != 0 ? replied : time_out(caller, timeout_ns, reply));
    return 0;
}

int pigeonhole_call(pigeonhole_caller *caller, uint32_t tag, const void *data, size_t size, int64_t timeout_ns,
                    pigeonhole_message *reply)
{
    REQUIRE(reply);
    TRY(pigeonhole_start_call(caller, tag, data, size));
    return pigeonhole_await_reply(caller, timeout_ns, reply);
}
