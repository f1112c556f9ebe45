package io.pigeonhole.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicInteger;

/** UDP addresses for tests. */
public final class Loopback {
    /** Below the ports that the kernel hands out, so that no other socket takes one while its user restarts. */
    private static final AtomicInteger NEXT =
            new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 200) * 100);

    private static final byte[] LOOPBACK = {127, 0, 0, 1};

    private Loopback() {}

    /** A free address, as a host and a port. */
    public static String freeAddress() {
        IOException last = new SocketException("no port is left");
        while (NEXT.get() < 32_768) {
            try (DatagramSocket socket = new DatagramSocket(
                    new InetSocketAddress(InetAddress.getByAddress(LOOPBACK), NEXT.getAndIncrement()))) {
                return "127.0.0.1:" + socket.getLocalPort();
            } catch (IOException e) {
                last = e;
            }
        }
        throw new UncheckedIOException(last);
    }
}
