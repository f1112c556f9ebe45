package io.pigeonhole.internal.waiting.bell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.internal.files.Host;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An address for one bind or connect. A path too long for a socket is reached through a short-lived symbolic link. */
final class SocketPath implements AutoCloseable {
    private static final int MAX_BYTES = 100;

    private final Path path;
    private final @Nullable Path link;

    SocketPath(Path socket) throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= MAX_BYTES) {
            link = null;
            path = socket;
        } else {
            String name =
                    "pigeonhole-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
            Path directory = Objects.requireNonNull(socket.toAbsolutePath().getParent());
            link = Files.createSymbolicLink(Host.temporaryDirectory().resolve(name), directory);
            path = link.resolve(socket.getFileName());
        }
    }

    UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of(path);
    }

    @Override
    public void close() throws IOException {
        if (link != null) {
            Files.deleteIfExists(link);
        }
    }
}
