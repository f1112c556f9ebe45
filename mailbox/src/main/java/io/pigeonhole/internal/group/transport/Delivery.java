package io.pigeonhole.internal.group.transport;

/** What a {@code SendMode} asks for: one of the envelope's kinds of completion, and a priority. */
public record Delivery(int completion, boolean high, String name) {
    public static final Delivery BUFFERED = new Delivery(Envelope.BUFFERED, false, "BUFFERED");
}
