package io.pigeonhole.internal.group.transport;

/** What a {@code ReceiveMode} asks for: the priorities that it takes, and whether it cuts a long message short. */
public record Reception(boolean normal, boolean high, boolean truncates) {
    public static final Reception WHOLE = new Reception(true, true, false);

    public boolean takes(boolean highPriority) {
        return highPriority ? high : normal;
    }
}
