/*
 * A receiver that only polls, so that no sender fences. While no sender dies, one sweep must find every message that
 * has landed, with no help from the backstop. If one does die, the backstop must find its message.
 *
 * Bounds: those of parts/global-flag.pml.
 */
#include "parts/check.pml"

mtype = { patrol, cooling_bits }

bit missed, stranded;

#include "parts/global-flag.pml"
#include "parts/sweep.pml"

byte cursor;
bit polled;   /* since the backstop last looked */
bit cooled;   /* a whole poll has followed the stores that were under way at the last lowering */

inline lookAtNextQuiet() {
    cursor = (cursor + 1) % SENDERS;
    lookAt(cursor, ON(patrol) * ~listed);
    chances = (chances > 0 && !ALL(IS_READ) -> chances + 1 : chances);
    require(chances <= SENDERS + 2, stranded)
}

active proctype Receiver() {
    attachSlots();
    do
    :: atomic { chances = MAX(chances, STILL); cooled = TIME_MAY_BE_UP };
       pollOnce();
       atomic { require(chances == 0 || senderDeaths > 0 || ALL(IS_READ), missed); polled = true }
    :: atomic { polled -> polled = false; lookAtNextQuiet() }
    :: cooled;
       lowerQuiet();
       atomic { cooling = ON(cooling_bits) * bits; bits = 0; cooled = false; FOR_EACH(startTimer) }
    od
}
