#pragma once

#include "relacy_words.h"

#include "protocol/cell.h"

struct small_cell {
    cell_entry entry;
    word trailer;
    rl::var<int> payload;
    cell_caller caller = {};
    cell_responder responder = {};

    small_cell()
    {
        attach_caller(&caller, {&entry, &trailer, 8});
        attach_responder(&responder, {&entry, &trailer, 8});
    }
};

/** Each side sees the payload that the other wrote, and is done with it before the other writes again. */
struct round_trip : rl::test_suite<round_trip, 2>, small_cell {
    void thread(unsigned index)
    {
        for (int call = 1; call <= 2; call++) {
            if (index == 0) {
                payload($) = call;
                post_request(&caller, 0, 8);
                AWAIT(!is_pending(&caller));
                RL_ASSERT(is_answer(&caller.cell, caller.answer, caller.request) && payload($) == -call);
            } else {
                AWAIT(take_request(&responder));
                RL_ASSERT(payload($) == call);
                payload($) = -call;
                post_answer(&responder, CALL_REPLY, 8);
            }
        }
    }
};

/** A call that is said not to have run never does, and a held cell is not reused while the responder has it. */
struct giving_up : rl::test_suite<giving_up, 2>, small_cell {
    withdrawal outcome = ANSWERED;
    bool ran = false;

    void before()
    {
        post_request(&caller, 0, 8);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            outcome = withdraw(&caller);
            AWAIT(is_cell_free(&caller));
            payload($) = 2;
        } else if ((ran = take_request(&responder))) {
            payload($) = 1;
            post_answer(&responder, CALL_REPLY, 8);
        }
    }

    void after()
    {
        RL_ASSERT(!ran || outcome != NOT_RUN);
    }
};

/** A caller that falls asleep on its answer is rung. */
struct caller_sleep : rl::test_suite<caller_sleep, 2>, small_cell {
    bool slept = false;

    void before()
    {
        post_request(&caller, 0, 8);
        take_request(&responder);
    }

    void thread(unsigned index)
    {
        if (index == 0) {
            slept = caller_try_sleep(&caller);
        } else {
            post_answer(&responder, CALL_REPLY, 8);
        }
    }

    void after()
    {
        RL_ASSERT(responder.owes_ring || !slept);
    }
};
