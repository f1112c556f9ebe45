package io.pigeonhole.internal.call;

import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;

/** Memory in which a payload is written: a cell, or private memory beside it. */
public final class Room {
    public final Region memory;

    /** The same memory, for the copies that need a buffer. */
    public final ByteBuffer buffer;

    public Room(Region memory) {
        this.memory = memory;
        this.buffer = memory.view(0, memory.capacity());
    }

    /** Private memory, aligned as a cell's payload is. */
    public static Room aside(int maxMessageBytes) {
        return new Room(Region.forPayload(maxMessageBytes));
    }
}
