package io.pigeonhole.bench.transport;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;

/** A Unix-domain stream socket. All messages have one size, so it is spared any framing. */
final class UnixSocket implements Transport {
    private static final Check.Words<ByteBuffer> WORDS = ByteBuffer::getLong;

    private final boolean blocking;

    UnixSocket(boolean blocking) {
        this.blocking = blocking;
    }

    @Override
    public List<Outlet> outlets(Link link) throws IOException {
        link.site().meet();
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(link.path()));
        channel.setOption(StandardSocketOptions.SO_SNDBUF, link.ringBytes()).configureBlocking(blocking);
        return List.of(payload -> write(channel, payload.buffer.clear()));
    }

    @Override
    public Inlet inlet(Link link, Check check) throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(link.path()));
            link.site().meet();
            SocketChannel channel = server.accept();
            channel.configureBlocking(blocking);
            ByteBuffer buffer = ByteBuffer.allocateDirect(link.ringBytes()).order(ByteOrder.LITTLE_ENDIAN);
            return () -> read(channel, buffer, link.bytes(), check);
        }
    }

    private static boolean write(SocketChannel channel, ByteBuffer message) throws IOException {
        if (channel.write(message) == 0) {
            return false;
        }
        while (message.hasRemaining()) {
            channel.write(message);
        }
        return true;
    }

    private static int read(SocketChannel channel, ByteBuffer buffer, int bytes, Check check) throws IOException {
        channel.read(buffer);
        int messages = buffer.position() / bytes;
        for (int i = 0; i < messages; i++) {
            check.message(WORDS, buffer, i * bytes, bytes);
        }
        if (messages > 0) {
            buffer.flip().position(messages * bytes).compact();
        }
        return messages;
    }
}
