/* SlotWriter and Sender. An atomic block holds at most one load, and stores, which nobody sees until they land. */

inline append(word, lines) {
    store(SENDER, LAST(position), word | REVEALS, ON(frame_release));
    position = position + lines;
    store(SENDER, POSITION, position, ON(position_release));
    storeStoreFence(SENDER, ON(append_fence))
}

#define START (ON(wrap_padding) && position + length > NEXT_WRAP(position) -> NEXT_WRAP(position) : position)

inline claim() {
    if
    :: position + length <= limit
    :: else ->
        START + length <= LIMIT(memory[FREED]) || !ON(freed_wait);
        require(memory[FREED] <= position, out_of_service);
        limit = MIN(LIMIT(memory[FREED]), NEXT_WRAP(START));
        if
        :: START != position -> append(TRAILER(PADDING, 1, 0), 1)
        :: else
        fi
    fi
}

/* The payload starts in the frame's lowest line. In a frame of two it fills that line's last word too. */
inline fill() {
    store(SENDER, BODY(position + length - 1), number + 1, false);
    if
    :: length == 2 -> store(SENDER, LAST(position + 1), PAYLOAD, false)
    :: else
    fi
}

inline commitShort() {
    if
    :: ON(inner_trailer_first) ->
        store(SENDER, LAST(position + 1), TRAILER(MESSAGE, 1, number), true);
        append(TRAILER(PADDING, 1, number), 2)
    :: else ->
        append(TRAILER(PADDING, 1, number), 2);
        store(SENDER, LAST(position - 1), TRAILER(MESSAGE, 1, number), true)
    fi
}

inline send() {
    if
    :: length = 1
    :: length = 2
    fi;
    claim();
    fill();
    if
    :: number++; append(TRAILER(MESSAGE, length, number), length)
    :: length == 2 -> number++; commitShort()
    :: ON(abort_padding) -> append(TRAILER(PADDING, length, 0), length)
    :: !ON(abort_padding)
    fi;
    length = 0
}

/* Without the acquire, a later load of what the handler did may come first. */
inline awaitHandled() {
    handled = (ON(handled_acquire) -> 0 : seen);
    d_step {
        memory[HANDLED] >= position;
        require((ON(handled_acquire) -> seen : handled) == number, handled_early);
        finished = true
    }
}
