package io.pigeonhole.internal.waiting.bell;

import io.pigeonhole.internal.files.Host;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A sender's end of the {@link Bell}. It never blocks and never fails: the backstop covers a ring that is lost. */
public final class BellPull implements AutoCloseable {
    private final Path path;
    private final ByteBuffer ring = ByteBuffer.allocateDirect(1);
    private @Nullable SocketChannel connection;
    private long connectedEpoch;

    public BellPull(Path path) {
        this.path = path;
    }

    /** Rings for the receiver of this epoch. A closed bell may still take writes, so an older connection is dropped. */
    public void ring(long receiverEpoch) {
        try {
            if (receiverEpoch != connectedEpoch || !write()) {
                connectedEpoch = receiverEpoch;
                reconnect();
                write();
            }
        } catch (OutOfMemoryError | StackOverflowError | LinkageError shortage) {
            connectedEpoch = 0; // no receiver's, so the next ring connects anew
        }
    }

    /** Writing nothing is a success too: the socket is full of unread rings. */
    private boolean write() {
        try {
            return connection != null && connection.write(ring.clear()) >= 0;
        } catch (IOException e) {
            return false;
        }
    }

    private void reconnect() {
        close();
        if (!Host.platform().hasBells()) {
            return;
        }
        try (SocketPath socket = new SocketPath(path)) {
            connection = SocketChannel.open(StandardProtocolFamily.UNIX);
            connection.configureBlocking(false);
            if (!connection.connect(socket.address())) {
                close();
            }
        } catch (IOException e) {
            close();
        }
    }

    @Override
    public void close() {
        if (connection != null) {
            try {
                connection.close();
            } catch (IOException ignored) {
                // the descriptor is gone either way
            }
            connection = null;
        }
    }
}
