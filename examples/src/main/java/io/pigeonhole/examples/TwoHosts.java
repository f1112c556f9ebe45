package io.pigeonhole.examples;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.aeron.Bridge;
import io.pigeonhole.aeron.BridgeOptions;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * A gateway sends orders to a mailbox, and an engine receives them from another, with a bridge between the two. Both
 * "hosts" are on loopback here. The sending end is killed halfway, and no order is lost or repeated.
 */
public final class TwoHosts {
    private static final int ORDERS = 10_000;

    private long received;

    private TwoHosts() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        new TwoHosts().run(new Stage());
    }

    private void run(Stage stage) throws IOException, InterruptedException {
        String here;
        String there;
        try (DatagramSocket one = freePort();
                DatagramSocket other = freePort()) {
            here = "127.0.0.1:" + one.getLocalPort();
            there = "127.0.0.1:" + other.getLocalPort();
        }
        try (Mailbox near = Mailbox.open(stage.path("near"));
                Mailbox far = Mailbox.open(stage.path("far"));
                Sender gateway = near.sender("gateway");
                Receiver engine = far.receiver()) {
            stage.start(End.class, "into", far.path(), there, here);
            Process sendingEnd = stage.start(End.class, "from", near.path(), here, there);

            send(gateway, 1, ORDERS / 2);
            Stage.receiveUntil(() -> received > 0, engine, this::onOrder);
            sendingEnd.destroyForcibly().waitFor();
            System.out.println("killed the sending end");

            long last = send(gateway, ORDERS / 2 + 1, ORDERS);
            stage.start(End.class, "from", near.path(), here, there);
            Stage.receiveUntil(() -> received == ORDERS, engine, this::onOrder);
            System.out.println("engine: received " + received + " orders from gateway, in order");

            gateway.awaitHandled(last, Stage.PATIENCE);
            System.out.println("gateway: the last order is in the far mailbox");
        }
    }

    private void onOrder(Message order) {
        if (order.getLong(0) != ++received || !order.senderName().equals("gateway")) {
            throw new IllegalStateException("order " + order.getLong(0) + " came in the place of " + received);
        }
    }

    private static long send(Sender gateway, long first, long last) {
        long position = 0;
        for (long order = first; order <= last; order++) {
            try (Claim claim = gateway.claim(0, Long.BYTES, Stage.PATIENCE)) {
                position = claim.putLong(0, order).commit(Long.BYTES);
            }
        }
        return position;
    }

    /** Looks below the ports that the kernel hands out, so that no other socket takes one while its end is down. */
    private static DatagramSocket freePort() throws IOException {
        for (long port = 10_000 + ProcessHandle.current().pid() % 10_000 * 2; ; port++) {
            try {
                return new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), (int) port));
            } catch (BindException taken) {
                // Try the next.
            }
        }
    }

    /** One end, in a process of its own, as {@code pigeonhole bridge-from} and {@code bridge-into} would run it. */
    static final class End {
        private End() {}

        public static void main(String[] args) {
            BridgeOptions options = BridgeOptions.of(args[2], args[3]);
            try (Mailbox mailbox = Mailbox.open(Path.of(args[1]));
                    Bridge bridge =
                            args[0].equals("from") ? Bridge.from(mailbox, options) : Bridge.into(mailbox, options)) {
                bridge.run();
            }
        }
    }
}
