/* SlotReader, and how Dispatcher shows a message to a handler. */

#define NEXT LOAD(RECEIVER, LAST(position))
#define END (position + LENGTH(trailer))

inline free(upTo) {
    scratch = upTo;
    storeStoreFence(RECEIVER, ON(clear_release));
    do
    :: freed < scratch ->
        if
        :: ON(clearing) -> store(RECEIVER, LAST(freed), 0, false)
        :: else
        fi;
        freed++
    :: else -> break
    od;
    scratch = 0;
    store(RECEIVER, FREED, freed, ON(freed_release))
}

inline resume() {
    handled = memory[HANDLED];
    position = handled;
    freed = memory[FREED];
    delivered = memory[DELIVERED];
    trailer = 0;
    require(freed <= handled && handled <= LIMIT(freed), out_of_service);
    free(handled)
}

inline commit() {
    handled = position;
    store(RECEIVER, HANDLED, handled, ON(handled_release))
}

inline pass(committing) {
    if
    :: committing -> position = END; commit()
    :: else -> position = END
    fi
}

inline markDelivered() {
    if
    :: END > delivered && ON(delivered_mark) ->
        store(RECEIVER, DELIVERED, END, true);
        storeStoreFence(RECEIVER, ON(delivered_fence))
    :: else
    fi
}

inline handle() {
    require((ON(frame_acquire) -> memory[BODY(END - 1)] : scratch) == NUMBER(trailer), torn);
    require(LENGTH(trailer) == 1 || memory[LAST(position + 1)] == PAYLOAD, torn);
    store(RECEIVER, EFFECT, NUMBER(trailer) | (END <= delivered -> REPEAT : 0), false)
}

inline deliver() {
    markDelivered();
    if
    :: handle(); pass(!MANUAL_COMMIT)
    :: refusals < REFUSALS ->   /* the handler throws */
        refusals++;
        handle();
        delivered = (ON(failed_mark) -> MAX(delivered, END) : delivered)
    :: refusals < REFUSALS ->   /* it defers */
        refusals++;
        scratch = (ON(deferred_keeps_marks) -> MAX(delivered, position) : delivered);
        store(RECEIVER, DELIVERED, (ON(deferred_unmark) -> scratch : END), true);
        require(LOAD(RECEIVER, DELIVERED) < END || END <= delivered, false_repeat)
    fi
}

inline receive() {
    if
    :: d_step { ON(frame_acquire) && NEXT != 0 -> trailer = NEXT }
    :: d_step { !ON(frame_acquire) -> scratch = memory[BODY(position)] };   /* the payload's load comes first */
       d_step { LENGTH(NEXT) == 1 -> trailer = NEXT }
    fi;
    atomic {
        require(KIND(trailer) != PAYLOAD && position < sentEnd, false_trailer);
        require(END <= NEXT_WRAP(position) && END <= LIMIT(freed), out_of_service);
        if
        :: KIND(trailer) == MESSAGE -> deliver()
        :: else -> pass(handled == position)
        fi;
        trailer = 0;
        scratch = 0
    }
}

/* A stored position with no trailer before it means that the trailer was erased. */
inline hasFrame() {
    if
    :: ON(position_acquire) && memory[POSITION] > position -> require(NEXT != 0, out_of_service)
    :: !ON(position_acquire) && NEXT == 0 -> require(memory[POSITION] <= position, out_of_service)
    fi
}
