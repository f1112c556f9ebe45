package io.pigeonhole.internal.waiting.bell;

import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.FileId;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The Unix-domain socket that a receiver sleeps on. A new connection or a byte from a {@link BellPull} wakes it. */
public final class Bell implements AutoCloseable, Consumer<SelectionKey> {
    private static final int BACKLOG = 2048;

    /** Any further peer is hung up on, and rings by connecting each time. So a crowd cannot use up the descriptors. */
    private static final int MAX_CONNECTIONS = 128;

    private final Path path;
    private final Selector selector;
    private final ServerSocketChannel server;
    private final ByteBuffer rings = ByteBuffer.allocateDirect(512);
    private final Queue<SelectableChannel> ready = new ArrayDeque<>();
    private @Nullable Object fileKey;
    private volatile @Nullable Selector guest;

    /** Whether the guest has every channel. */
    private boolean guestIsCurrent;

    private Bell(Path path, Selector selector) throws IOException {
        this.path = path;
        this.selector = selector;
        this.server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    }

    /** Replaces any socket at the path with one that has the model file's permissions. */
    public static Bell bind(Path path, Path model) throws IOException {
        Selector selector = Selector.open();
        Bell bell = null;
        try (SocketPath socket = new SocketPath(path)) {
            bell = new Bell(path, selector);
            Files.deleteIfExists(path);
            bell.server.bind(socket.address(), BACKLOG);
            bell.fileKey = FileId.keyOf(path);
            FileAccess.copy(model, path);
            bell.listen(bell.server, SelectionKey.OP_ACCEPT);
            return bell;
        } catch (IOException | RuntimeException | Error e) {
            try (selector;
                    Bell unused = bell) {
                throw e;
            }
        }
    }

    /** Sleeps until a ring, a {@link #wakeup}, an interrupt or the time. Reading the ring is left to {@link #drain}. */
    public void await(long millis) throws IOException {
        selector.select(this, millis);
    }

    /** Reads the rings that ended the last sleep. It comes before the next sleep, so that a reply does not wait on it. */
    public void drain() throws IOException {
        for (SelectableChannel channel = ready.poll(); channel != null; channel = ready.poll()) {
            if (channel instanceof SocketChannel connection) {
                read(connection);
            } else {
                for (SocketChannel accepted = server.accept(); accepted != null; accepted = server.accept()) {
                    boolean kept = false;
                    try {
                        if (selector.keys().size() <= MAX_CONNECTIONS) {
                            listen(accepted, SelectionKey.OP_READ);
                            kept = true;
                        }
                    } finally {
                        if (!kept) {
                            accepted.close();
                        }
                    }
                }
            }
        }
    }

    /**
     * Drains the rings so far, and makes later ones wake a caller's selector too. Nothing else registers there, because
     * a selector that no longer selects keeps the descriptors of closed channels.
     */
    public void drainFor(Selector other, Object attachment) throws IOException {
        selector.selectNow(this);
        drain();
        if (guest != other || !guestIsCurrent) {
            Selector former = guest;
            for (SelectionKey key : selector.keys()) {
                if (key.isValid()) {
                    SelectionKey formerKey = former == null || former == other
                            ? null
                            : key.channel().keyFor(former);
                    if (formerKey != null && formerKey.isValid()) {
                        formerKey.interestOps(0);
                    }
                    key.channel().register(other, key.interestOps(), attachment);
                }
            }
            guest = other;
            guestIsCurrent = true;
        }
    }

    /** Ends a sleep from any thread. */
    public void wakeup() {
        selector.wakeup();
        Selector other = guest;
        if (other != null) {
            other.wakeup();
        }
    }

    /** The selector's callback. */
    @Override
    public void accept(SelectionKey key) {
        ready.add(key.channel());
    }

    @Override
    public void close() throws IOException {
        try (selector;
                server) {
            if (selector.isOpen()) {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
            if (fileKey != null && fileKey.equals(FileId.keyOf(path))) {
                Files.deleteIfExists(path);
            }
        }
    }

    private void listen(SelectableChannel channel, int operation) throws IOException {
        channel.configureBlocking(false).register(selector, operation);
        guestIsCurrent = false;
    }

    private void read(SocketChannel connection) throws IOException {
        try {
            if (connection.read(rings.clear()) >= 0) {
                return;
            }
        } catch (IOException reset) {
            // the sender died, which the locks will tell
        }
        connection.close();
    }
}
