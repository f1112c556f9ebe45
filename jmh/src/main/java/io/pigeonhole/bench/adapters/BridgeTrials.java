package io.pigeonhole.bench.adapters;

import static io.pigeonhole.bench.adapters.Numbered.BYTES;
import static io.pigeonhole.bench.adapters.Numbered.LAST_WORD;

import io.aeron.Aeron;
import io.aeron.Publication;
import io.aeron.RethrowingErrorHandler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.aeron.Bridge;
import io.pigeonhole.aeron.BridgeOptions;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.UnsafeBuffer;

/** Each trial streams over UDP on loopback. A host is one thread, which runs its application and its media driver. */
final class BridgeTrials {
    private static final int STREAM = 1;
    private static final int BURST = 64;
    private static final int DRIVER_CYCLES = 16;

    private BridgeTrials() {}

    static void direct(Path directory, long messages) throws IOException {
        String channel = "aeron:udp?interface=127.0.0.1|endpoint=" + freeAddress();
        Numbered sent = new Numbered(messages);
        Turns turns = new Turns();
        Numbered received = new Numbered(messages, turns);
        try (MediaDriver nearDriver = launch(directory.resolve("near"));
                MediaDriver farDriver = launch(directory.resolve("far"));
                Aeron near = connect(nearDriver);
                Aeron far = connect(farDriver)) {
            Subscription subscription = far.addSubscription(channel, STREAM);
            Publication publication = near.addExclusivePublication(channel, STREAM);
            UnsafeBuffer payload = new UnsafeBuffer(sent.buffer);
            FragmentHandler check =
                    (buffer, at, length, header) -> received.check(buffer.getLong(at), buffer.getLong(at + LAST_WORD));
            Runnable nearHost = () -> {
                for (int i = 0; i < BURST && sent.hasMore(); i++, sent.advance()) {
                    sent.next();
                    if (publication.offer(payload) < 0) {
                        break;
                    }
                }
                work(near, nearDriver);
            };
            run(received, turns, nearHost, () -> {
                work(far, farDriver);
                subscription.poll(check, 4 * BURST);
            });
        }
    }

    static void adapter(Path directory, long messages) throws IOException {
        String here = freeAddress();
        Numbered sent = new Numbered(messages);
        Turns turns = new Turns();
        Numbered received = new Numbered(messages, turns);
        String there = freeAddress();
        try (Mailbox near = Mailbox.open(directory.resolve("near"));
                Mailbox far = Mailbox.open(directory.resolve("far"));
                Bridge from = Bridge.from(near, BridgeOptions.of(here, there));
                Bridge into = Bridge.into(far, BridgeOptions.of(there, here))) {
            Sender sender = near.sender("gateway");
            Receiver receiver = far.receiver();
            MessageHandler check = message -> received.check(message.getLong(0), message.getLong(LAST_WORD));
            Runnable nearHost = () -> {
                for (int i = 0; i < BURST && sent.hasMore(); i++, sent.advance()) {
                    if (sender.trySend(0, sent.next(), 0, BYTES) == Sender.FULL) {
                        break;
                    }
                }
                from.poll();
            };
            run(received, turns, nearHost, () -> {
                into.poll();
                receiver.poll(check);
            });
        }
    }

    private static void run(Numbered received, Turns turns, Runnable nearHost, Runnable farHost) {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<?> sending = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                turns.follow();
                nearHost.run();
            }
        });
        try {
            while (received.hasMore() && !sending.isDone()) {
                farHost.run();
            }
        } finally {
            done.set(true);
            sending.join();
        }
    }

    /** Runs the driver for as many cycles as the bridge runs its own. */
    private static void work(Aeron client, MediaDriver driver) {
        client.conductorAgentInvoker().invoke();
        for (int cycle = 0; cycle < DRIVER_CYCLES; cycle++) {
            if (driver.sharedAgentInvoker().invoke() == 0) {
                break;
            }
        }
    }

    /** With the terms that the bridge's embedded driver has. */
    private static MediaDriver launch(Path directory) {
        return MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(directory.toString())
                .publicationTermBufferLength(2 << 20)
                .threadingMode(ThreadingMode.INVOKER));
    }

    private static Aeron connect(MediaDriver driver) {
        return Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(driver.aeronDirectoryName())
                .subscriberErrorHandler(RethrowingErrorHandler.INSTANCE)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver.sharedAgentInvoker()));
    }

    private static String freeAddress() throws IOException {
        try (DatagramSocket socket = new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }
}
