/*
 * One slot: a ring of four lines, frames of one line or two, and a sender and a receiver that may each die at any step
 * and be replaced. Every message that becomes visible must be handled whole and in order, and any repeat be marked.
 *
 * Bounds: CLAIMS in all, SENDER_DEATHS, RECEIVER_DEATHS, and REFUSALS by a handler that throws or defers.
 * MANUAL_COMMIT=1 lets the receiver commit when it likes.
 */
#include "parts/check.pml"

mtype = {
    frame_release, frame_acquire, position_release, position_acquire, handled_release, handled_acquire,
    freed_release, freed_wait, clear_release, clear_acquire, clearing, spare_line, wrap_padding, abort_padding,
    inner_trailer_first, step_over, jump_to_handled, erase_unfinished, erase_limit, drained_recheck,
    append_fence, delivered_mark, delivered_fence, failed_mark, deferred_unmark, deferred_keeps_marks
}

bit torn, lost, out_of_order, unmarked_repeat, false_repeat, false_trailer, out_of_service, stuck, handled_early,
    drained_early, wrong_end;

/* Positions count lines. A line has a body and a last word, which holds a trailer or more payload. */
#define LINES 4
#define MAX_FRAME 2
#define LAST(at) (1 + (at) % LINES)
#define BODY(at) (1 + LINES + (at) % LINES)
#define POSITION 9
#define HANDLED 10
#define DELIVERED 11
#define FREED 12
#define CLOSED 13
#define EFFECT 14 /* what a handler does: it stores the message's number, and REPEAT if it was told so */
#define WORDS 14

#define LIMIT(from) ((from) + LINES - (ON(spare_line) -> 1 : 0))
#define NEXT_WRAP(at) (((at) / LINES + 1) * LINES)

/* A trailer is a kind, a length in lines and a message's number. REVEALS is for the checks alone. */
#define MESSAGE 32
#define PADDING 64
#define PAYLOAD 96
#define REVEALS 128
#define REPEAT 8
#define TRAILER(kind, length, number) ((kind) | (length) << 3 | (number))
#define KIND(word) ((word) & 96)
#define LENGTH(word) ((word) >> 3 & 3)
#define NUMBER(word) ((word) & 7)

#define SENDER 0
#define RECEIVER 1
#define WRITERS 2

/* What really happened, which the protocol cannot see. */
byte sent;     /* the last message that became visible */
byte sentEnd;  /* the end of the last frame that did */
byte seen;     /* the last message whose handler took effect */
byte claims, refusals, deaths[WRITERS];
bit dying[WRITERS], finished;

inline landed(word, content) {
    if
    :: word <= LINES && (content & REVEALS) ->
        sent = MAX(sent, NUMBER(content));
        sentEnd = sentEnd + LENGTH(content) + (KIND(content) == PADDING && NUMBER(content) != 0)
    :: word == EFFECT ->
        require(NUMBER(content) <= seen + 1, lost);
        require(NUMBER(content) >= seen || MANUAL_COMMIT, out_of_order);
        require(NUMBER(content) > seen || (content & REPEAT), unmarked_repeat);
        seen = MAX(seen, NUMBER(content))
    :: word <= LINES && content == 0 && _pid == RECEIVER ->
        memory[BODY(word - 1)] = 0   /* forgetting an old payload saves states */
    :: else
    fi
}

#include "parts/memory.pml"
#include "parts/slot-writer.pml"
#include "parts/slot-recovery.pml"
#include "parts/slot-reader.pml"

active proctype Sender() {
    byte position, limit, number, length, trailer, handled;
    do
    :: {
        do
        :: atomic { claims < CLAIMS -> claims++; send() }
        :: claims == CLAIMS -> break
        :: atomic { claims < CLAIMS && deaths[SENDER] < SENDER_DEATHS -> store(SENDER, CLOSED, true, true) };
           false   /* it closes, and its death stands for the unlocking */
        od;
        awaitHandled();
end:    false
    } unless {
        d_step {
            dying[SENDER] -> dying[SENDER] = false; finished = false;
            position = 0; limit = 0; number = sent; length = 0; trailer = 0; handled = 0
        }
    };
#if SENDER_DEATHS > 0
    {
        isDrained();
        takeOver()
    } unless { dying[SENDER] }
#endif
    od
}

active proctype Receiver() {
    byte position, handled, freed, delivered, trailer, scratch;
end_resumed:
    do
    :: {
end:    do
        :: receive()
        :: hasFrame()
        :: atomic { handled < position -> commit() }
        :: atomic { freed < handled -> free(handled) }
        :: atomic { freed + 1 < handled -> free(freed + 1) }
        od
    } unless {
        atomic { dying[RECEIVER] -> dying[RECEIVER] = false; resume() }
    }
    od
}

inline kill(victim, bound) {
    d_step {
        deaths[victim] < bound && !dying[victim];
        deaths[victim]++;
        dying[victim] = true;
        loseStores(victim)
    }
}

active proctype Fate() {
    do
    :: kill(SENDER, SENDER_DEATHS)
    :: kill(RECEIVER, RECEIVER_DEATHS)
    :: timeout -> break
    od;
    require(seen == sent, lost);
    require(finished, stuck)
}
