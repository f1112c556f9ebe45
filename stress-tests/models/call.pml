/*
 * One cell: CellCaller and CellResponder. The request's way to a sleeping responder is a message's: see sleeping.pml.
 *
 * Bounds: CALLS; NUMBERS, after which a call's number comes round again; CALLER_DEATHS and RESPONDER_DEATHS. With SLEEP
 * the caller may sleep.
 */
#include "parts/check.pml"

mtype = {
    request_release, answer_release, take_fence, take_recheck, withdraw_cas, withdraw_reads_record, withdraw_recheck,
    let_go_release, held_wait, joiner_withdraws, successor_drops, successor_cas, drops_withdrawn, kept_once,
    caller_sleep_fence, caller_sleep_look, ring_fence, ring_caller
}

bit wrong_request, wrong_reply, ran_twice, ran_after_all, lost_request, overslept;

#ifndef CALLER_DEATHS
#define CALLER_DEATHS 0
#endif
#ifndef RESPONDER_DEATHS
#define RESPONDER_DEATHS 0
#endif

#define WRITERS 2
#define CALLER 0
#define RESPONDER 1
#define WORDS 4
#define TRAILER 1
#define PAYLOAD 2
#define TAKEN 3
#define ASLEEP 4
#define landed(word, content) skip
#include "parts/memory.pml"

#define REQUEST 1
#define WITHDRAWN 2
#define REPLY 3
#define DROPPED 5
#define KIND(trailer) ((trailer) & 7)
#define AS(trailer, kind) (((trailer) & ~7) | (kind))
#define ANSWERS(trailer, request) (AS(trailer, REQUEST) == (request) && KIND(trailer) >= REPLY)
#define UNANSWERED(trailer) (KIND(trailer) == REQUEST || KIND(trailer) == WITHDRAWN)

/* A request's payload is its call, from 1. A reply's is that plus this. */
#define REPLIED 16

byte calls, ran, deniedRunning;   /* the last two are sets of calls */
byte callerDeaths, responderDeaths;
bit bell, resting;

#define CALLER_SEES(word) LOAD(CALLER, word)
#define RESPONDER_SEES(word) LOAD(RESPONDER, word)

/* A successor takes a lock, so it comes after every store that was made. Any that still wait may be lost. */
inline callerMayDie() {
    if
    :: callerDeaths < CALLER_DEATHS -> callerDeaths++; d_step { loseStores(CALLER) }; mine = 0; goto join
    :: true
    fi
}

inline responderMayDie() {
    if
    :: responderDeaths < RESPONDER_DEATHS ->
        d_step { responderDeaths++; loseStores(RESPONDER); found = 0; call = 0 };
        goto attach
    :: true
    fi
}

#define AWAITED (held -> CALLER_SEES(TAKEN) == request : CALLER_SEES(TRAILER) == request)

inline sleep() {
    store(CALLER, ASLEEP, true, false);
    if
    :: fullFence(CALLER, ON(caller_sleep_fence)) && !AWAITED && ON(caller_sleep_look)
    :: fullFence(CALLER, ON(caller_sleep_fence)) && (AWAITED || !ON(caller_sleep_look)) ->
        /* It wakes at a ring or at its time. A responder's death may leave it to the second. */
        atomic {
            require(bell || AWAITED || !resting || !IS_EMPTY(RESPONDER) || responderDeaths > 0, overslept);
            bell = false
        }
    fi;
    store(CALLER, ASLEEP, false, false)
}

active proctype Caller() {
    byte request, mine;
    bit held;
join:
    atomic {
        held = false;
        request = AS(memory[TRAILER], REQUEST);
        if
        :: UNANSWERED(memory[TRAILER]) && ON(joiner_withdraws) -> goto withdraw
        :: else
        fi
    }
idle:
end:
    if
    :: atomic { held && (CALLER_SEES(TAKEN) != request || !ON(held_wait)) -> held = false; goto idle }
#ifdef SLEEP
    :: held -> sleep(); goto idle
#endif
    :: atomic {
           !held && calls < CALLS -> calls++;
           mine = calls;
           store(CALLER, PAYLOAD, mine, false);
           request = ((request >> 3) + 1) % NUMBERS << 3 | REQUEST
       }
    fi;
    atomic { store(CALLER, TRAILER, request, ON(request_release)) };
pending:
    if
    :: atomic { callerMayDie(); goto withdraw }
#ifdef SLEEP
    :: sleep(); goto pending
#endif
    :: CALLER_SEES(TRAILER) != request -> goto answered
    fi;
withdraw:
    if
    :: IS_EMPTY(CALLER) && ANSWERS(memory[TRAILER], request) -> goto answered
    :: atomic {
           IS_EMPTY(CALLER) && !ANSWERS(memory[TRAILER], request) && ON(withdraw_cas) ->
           memory[TRAILER] = AS(request, WITHDRAWN)
       }
    :: IS_EMPTY(CALLER) && !ANSWERS(memory[TRAILER], request) && !ON(withdraw_cas) ->
        memory[TRAILER] = AS(request, WITHDRAWN)
    fi;
    atomic {
        callerMayDie();
        if
        :: memory[TAKEN] == request && ON(withdraw_reads_record) -> held = true; mine = 0; goto idle
        :: else
        fi
    };
    atomic {
        if
        :: ANSWERS(memory[TRAILER], request) && ON(withdraw_recheck) -> goto answered
        :: else ->
            deniedRunning = deniedRunning | (mine > 0) << mine;
            require(!(ran & deniedRunning), ran_after_all);
            mine = 0;
            goto idle
        fi
    };
answered:
    atomic {
        require(mine == 0 || ANSWERS(memory[TRAILER], request), lost_request);
        require(mine == 0 || KIND(memory[TRAILER]) != REPLY || CALLER_SEES(PAYLOAD) == mine + REPLIED, wrong_reply);
        mine = 0;
        goto idle
    }
}

active proctype Responder() {
    byte found, call;
attach:
    atomic {
        found = memory[TRAILER];
        if
        :: memory[TAKEN] == 0 -> found = 0; goto look
        :: memory[TAKEN] != 0 && ON(successor_drops) && AS(found, REQUEST) == memory[TAKEN] &&
               (KIND(found) == REQUEST || KIND(found) == WITHDRAWN && ON(drops_withdrawn))
        :: else -> goto letGo
        fi
    };
    atomic {
        if
        :: memory[TRAILER] == found || !ON(successor_cas) -> memory[TRAILER] = AS(found, DROPPED); goto letGo
        :: else -> goto attach
        fi
    };
look:
    resting = true;
end:
    atomic { KIND(RESPONDER_SEES(TRAILER)) == REQUEST -> resting = false; found = RESPONDER_SEES(TRAILER) };
    store(RESPONDER, TAKEN, found, true);
    atomic {
        fullFence(RESPONDER, ON(take_fence)) -> responderMayDie();
        if
        :: RESPONDER_SEES(TRAILER) != found && ON(take_recheck) -> goto letGo
        :: else
        fi
    };
handle:
    atomic {
        call = RESPONDER_SEES(PAYLOAD);
        require(call > 0 && call < REPLIED, wrong_request);
        require(!(ran & 1 << call), ran_twice);
        ran = ran | 1 << call;
        require(!(ran & deniedRunning), ran_after_all);
        responderMayDie()
    };
    /* The answer comes in the handler, or the call is kept, and further looks come first. */
    if
    :: RESPONDER_SEES(TRAILER) == found && !ON(kept_once) -> goto handle
    :: atomic { RESPONDER_SEES(TRAILER) != found -> store(RESPONDER, TRAILER, AS(found, DROPPED), true) }
    :: store(RESPONDER, PAYLOAD, call + REPLIED, false);
       atomic { responderMayDie(); store(RESPONDER, TRAILER, AS(found, REPLY), ON(answer_release)) }
    fi;
letGo:
    atomic { found = 0; call = 0; responderMayDie(); store(RESPONDER, TAKEN, 0, ON(let_go_release)) };
    atomic {
        fullFence(RESPONDER, ON(ring_fence)) -> bell = bell || (memory[ASLEEP] && ON(ring_caller));
        goto look
    }
}
