package io.pigeonhole.group;

/** When a send counts as complete, and at which priority it travels. Immutable. */
public final class SendMode {
    /** Complete when the buffer may be used again. The default. */
    public static final SendMode BUFFERED = new SendMode(Envelope.BUFFERED, "BUFFERED", false);

    /** Complete when the receiving rank has the whole message in its own memory, with or without a receive. */
    public static final SendMode DELIVERED = new SendMode(Envelope.DELIVERED, "DELIVERED", false);

    /** Complete when a receive has matched the message and holds all of it. */
    public static final SendMode SYNCHRONOUS = new SendMode(Envelope.MATCHED, "SYNCHRONOUS", false);

    final int completion;
    final boolean high;
    private final String name;
    private final SendMode atHighPriority;

    private SendMode(int completion, String name, boolean high) {
        this.completion = completion;
        this.name = name;
        this.high = high;
        this.atHighPriority = high ? this : new SendMode(completion, name + ".highPriority()", true);
    }

    /** The same completion, for a message that passes any backlog of normal ones. */
    public SendMode highPriority() {
        return atHighPriority;
    }

    @Override
    public String toString() {
        return name;
    }
}
