/* SlotRecovery: what a new sender does while the receiver runs. */

inline isDrained() {
    do
    :: handled = memory[HANDLED];
       trailer = memory[LAST(handled)];
       if
       :: memory[HANDLED] == handled || !ON(drained_recheck) -> break
       :: else
       fi
    od;
    atomic {
        require(trailer != 0 || memory[POSITION] > handled || seen == sent, drained_early);
        position = memory[POSITION];
        trailer = 0;
        handled = 0
    }
}

inline findEnd() {
    do
    :: if
       :: ON(clear_acquire) -> trailer = memory[LAST(position)]; handled = memory[HANDLED]
       :: else -> handled = memory[HANDLED]; trailer = memory[LAST(position)]
       fi;
       require(position <= LIMIT(handled), out_of_service);
       if
       :: handled > position && ON(jump_to_handled) -> position = handled
       :: else ->
           if
           :: trailer == 0 || !ON(step_over) -> break
           :: else -> require(KIND(trailer) != PAYLOAD, false_trailer); position = position + LENGTH(trailer)
           fi
       fi
    od;
    require(position == sentEnd, wrong_end)
}

/* After a sender that closed, this is SlotRecovery.resume and erases nothing. */
inline takeOver() {
    findEnd();
    atomic {
        require(memory[FREED] <= position && position <= LIMIT(memory[FREED]), out_of_service);
        trailer = 0;
        handled = 0;
        store(SENDER, POSITION, position, true)
    };
    atomic {
        limit = (ON(erase_limit) -> MIN(position + MAX_FRAME, LIMIT(memory[FREED])) : position + MAX_FRAME);
        do
        :: ON(erase_unfinished) && !memory[CLOSED] && position + length < limit ->
            store(SENDER, LAST(position + length), 0, false);
            length++
        :: else -> break
        od;
        limit = 0;
        length = 0
    };
    atomic { IS_EMPTY(SENDER) -> memory[CLOSED] = false }   /* the atomic update that starts the next epoch */
}
