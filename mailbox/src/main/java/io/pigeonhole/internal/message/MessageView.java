package io.pigeonhole.internal.message;

import io.pigeonhole.Message;
import io.pigeonhole.layout.Region;
import io.pigeonhole.protocol.MessageFacts;
import org.jspecify.annotations.Nullable;

/** Shows one payload after another, all in one region, as one reused {@link Message}. Only its making allocates. */
public final class MessageView {
    /** The most messages that one poll takes from one sender or publisher, unless the user says otherwise. */
    public static final int MAX_PER_POLL = 256;

    /** The words for a use after the end of a message, and of a request; and for a request's deferral. */
    public static final String IN_HANDLER = "a message is valid only inside its handler";

    public static final String UNTIL_REPLY = "a request is valid only inside its handler, until the reply's commit";
    public static final String CALL_CANNOT_WAIT = "a call cannot be deferred; answer it later through Responder.keep()";

    private final MessageFacts facts;
    private final Message message;

    /**
     * Makes a view that is closed, and whose sender has no name.
     *
     * @param lifetime the error for a use after {@link #close}, such as "a reply is valid only until the next call"
     * @param deferRefusal the error for {@link Message#defer}, or null to allow it
     */
    public MessageView(Region memory, String lifetime, @Nullable String deferRefusal) {
        this(new MessageFacts(), memory, lifetime, deferRefusal);
    }

    /** As the other, for a reader that keeps the facts of its message itself. */
    public MessageView(MessageFacts facts, Region memory, String lifetime, @Nullable String deferRefusal) {
        this.facts = facts;
        this.message = RootAccess.INSTANCE.newMessage(facts, memory, lifetime, deferRefusal);
    }

    /** Sets what {@link Message#senderName} returns from now on. */
    public void name(String senderName) {
        RootAccess.INSTANCE.name(message, senderName);
    }

    /** Shows a payload, whose range and tag the caller has checked. */
    public Message open(int start, int length, int slot, int tag, long position, boolean repeat) {
        facts.describe(slot, tag, position, repeat);
        return open(start, length);
    }

    /** Shows a payload with the facts as they are. */
    public Message open(int start, int length) {
        RootAccess.INSTANCE.open(message, start, length);
        return message;
    }

    /** Ends the view, if it is open, and returns false if the message was deferred. */
    public boolean close() {
        return RootAccess.INSTANCE.close(message);
    }
}
