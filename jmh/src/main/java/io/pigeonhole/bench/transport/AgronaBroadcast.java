package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.SharedWords;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.broadcast.BroadcastBufferDescriptor;
import org.agrona.concurrent.broadcast.BroadcastReceiver;
import org.agrona.concurrent.broadcast.BroadcastTransmitter;
import org.agrona.concurrent.broadcast.CopyBroadcastReceiver;

/** Agrona's broadcast buffer, in a mapped file. Like a lossy subscriber, its receiver shows only a checked copy. */
final class AgronaBroadcast implements Transport {
    private static final Check.Words<DirectBuffer> WORDS = DirectBuffer::getLong;

    @Override
    public List<Outlet> outlets(Link link) throws IOException {
        BroadcastTransmitter transmitter = new BroadcastTransmitter(open(link));
        return List.of(payload -> {
            transmitter.transmit(1, payload.agrona, 0, payload.length);
            return true;
        });
    }

    @Override
    public Inlet inlet(Link link, Check check) throws IOException {
        CopyBroadcastReceiver receiver = new CopyBroadcastReceiver(
                new BroadcastReceiver(open(link)), new UnsafeBuffer(ByteBuffer.allocateDirect(link.bytes())));
        MessageHandler handler = (type, buffer, offset, length) -> check.message(WORDS, buffer, offset, length);
        return () -> receiver.receive(handler);
    }

    private static UnsafeBuffer open(Link link) throws IOException {
        return new UnsafeBuffer(
                SharedWords.map(link.path(), link.ringBytes() + BroadcastBufferDescriptor.TRAILER_LENGTH));
    }
}
