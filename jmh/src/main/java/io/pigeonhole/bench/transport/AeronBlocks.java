package io.pigeonhole.bench.transport;

import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;

import io.aeron.ExclusivePublication;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import org.agrona.BitUtil;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** Lays out messages of one size as Aeron's frames, for {@code offerBlock}. Only what changes is written each time. */
final class AeronBlocks {
    private final ExclusivePublication publication;
    private final int frameBytes;
    private final UnsafeBuffer block;

    AeronBlocks(ExclusivePublication publication, int messageBytes) {
        this.publication = publication;
        this.frameBytes = BitUtil.align(HEADER_LENGTH + messageBytes, FrameDescriptor.FRAME_ALIGNMENT);
        this.block = new UnsafeBuffer(BufferUtil.allocateDirectAligned(Batching.MESSAGES * frameBytes, Payload.LINE));
        if (publication.termBufferLength() % block.capacity() != 0) {
            throw new IllegalArgumentException("blocks of " + block.capacity() + " bytes do not fill a term exactly");
        }
        UnsafeBuffer header =
                DataHeaderFlyweight.createDefaultHeader(publication.sessionId(), publication.streamId(), 0);
        header.putInt(DataHeaderFlyweight.FRAME_LENGTH_FIELD_OFFSET, HEADER_LENGTH + messageBytes);
        for (int frame = 0; frame < block.capacity(); frame += frameBytes) {
            block.putBytes(frame, header, 0, HEADER_LENGTH);
        }
    }

    boolean offer(Payload[] payloads) {
        boolean termIsFull = publication.termOffset() >= publication.termBufferLength();
        int termId = termIsFull ? publication.termId() + 1 : publication.termId();
        int termOffset = termIsFull ? 0 : publication.termOffset();
        int frame = 0;
        for (Payload payload : payloads) {
            block.putInt(frame + DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET, termOffset + frame);
            block.putInt(frame + DataHeaderFlyweight.TERM_ID_FIELD_OFFSET, termId);
            block.putBytes(frame + HEADER_LENGTH, payload.agrona, 0, payload.length);
            frame += frameBytes;
        }
        return publication.offerBlock(block, 0, frame) > 0;
    }
}
