package io.pigeonhole.internal.group.transport;

import io.pigeonhole.Sender;

/**
 * What ranks write in each other's mailboxes. The mailbox's tag is the label, and the payload is:
 *
 * <pre>
 *            0         4         8         12        16
 *   HELLO    | version | rank    | nonce             |
 *   WHOLE    | tag     | ticket  | the message ...
 *   OFFER    | tag     | ticket  | length  |
 *   PART     | the next bytes of the oldest accepted offer ...
 *   a signal | first             | second            |
 *
 *   a label:  context:20 kind:4
 *   a ticket: token:30 completion:2
 * </pre>
 */
public final class Envelope {
    public static final int VERSION = 2;

    public static final int HELLO = 1;
    public static final int WHOLE = 2;
    public static final int OFFER = 3;
    public static final int PART = 4;

    /** Signals travel at high priority. This one asks for the parts of the offer whose token comes first. */
    public static final int ACCEPT = 5;

    /** The send whose token comes first has been delivered or matched, whichever it asked for. */
    public static final int ACK = 6;

    /** Returns as much credit as the second word says: for high priority if the first is 1, for normal if 0. */
    public static final int CREDIT = 7;

    /** Says nothing, but ends a sleep: the sender has changed a shared word that the receiver waits on. */
    public static final int WAKE = 8;

    /** The sender is closing its group. */
    public static final int LEAVE = 9;

    public static final int HELLO_VERSION = 0;
    public static final int HELLO_RANK = HELLO_VERSION + Integer.BYTES;
    public static final int HELLO_NONCE = HELLO_RANK + Integer.BYTES;
    public static final int HELLO_BYTES = HELLO_NONCE + Long.BYTES;

    public static final int TAG = 0;
    public static final int TICKET = TAG + Integer.BYTES;
    public static final int BODY = TICKET + Integer.BYTES;
    public static final int LENGTH = BODY;
    public static final int OFFER_BYTES = LENGTH + Integer.BYTES;

    public static final int FIRST = 0;
    public static final int SECOND = FIRST + Long.BYTES;
    public static final int SIGNAL_BYTES = SECOND + Long.BYTES;

    public static final int BUFFERED = 0;
    public static final int DELIVERED = 1;
    public static final int MATCHED = 2;

    private static final int COMPLETION_BITS = 2;
    private static final int KIND_BITS = 4;

    public static final int MAX_CONTEXT = Sender.MAX_TAG >>> KIND_BITS;

    private Envelope() {}

    public static int label(int context, int kind) {
        return context << KIND_BITS | kind;
    }

    public static int context(int label) {
        return label >>> KIND_BITS;
    }

    public static int kind(int label) {
        return label & ((1 << KIND_BITS) - 1);
    }

    public static int ticket(int token, int completion) {
        return token << COMPLETION_BITS | completion;
    }

    public static int token(int ticket) {
        return ticket >>> COMPLETION_BITS;
    }

    public static int completion(int ticket) {
        return ticket & ((1 << COMPLETION_BITS) - 1);
    }

    public static boolean isValid(int tag, int ticket) {
        return tag >= 0 && completion(ticket) <= MATCHED;
    }
}
