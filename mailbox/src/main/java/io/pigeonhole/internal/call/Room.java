package io.pigeonhole.internal.call;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;

/**
 * Memory in which a payload is written: a cell, or private memory beside it.
 *
 * @param buffer the same memory, for the copies that need a buffer
 */
public record Room(Region memory, ByteBuffer buffer) {
    public static Room of(Region memory) {
        return new Room(memory, memory.view(0, memory.capacity()));
    }

    /** Private memory, aligned as a cell's payload is. */
    public static Room aside(int maxMessageBytes) {
        int bytes = Frame.bytes(maxMessageBytes);
        return of(new Region(ByteBuffer.allocateDirect(bytes + Frame.LINE).alignedSlice(Frame.LINE)));
    }
}
