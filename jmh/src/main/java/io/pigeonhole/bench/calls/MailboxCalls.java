package io.pigeonhole.bench.calls;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.openjdk.jmh.annotations.Benchmark;

/** Both ends in one thread, so these show instructions and not the cost of moving lines between cores. */
public class MailboxCalls extends Calls {
    private static final int SMALL = 32;
    private static final int LARGE = 1024;

    private final Mailbox mailbox = Mailbox.open(directory);
    private final Sender sender = mailbox.sender();
    private final Receiver receiver = mailbox.receiver();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(LARGE);
    private final byte[] array = new byte[SMALL];
    private long sum;
    private final MessageHandler handler = message -> sum += message.getLong(0);

    @Benchmark
    public long sendAndPoll() {
        return poll(sender.trySend(0, buffer, 0, SMALL));
    }

    @Benchmark
    public long sendArrayAndPoll() {
        return poll(sender.trySend(0, array, 0, SMALL));
    }

    @Benchmark
    public long sendKibAndPoll() {
        return poll(sender.trySend(0, buffer, 0, LARGE));
    }

    @Benchmark
    public long claimAndPoll() {
        try (Claim claim = Objects.requireNonNull(sender.tryClaim(0, SMALL))) {
            return poll(claim.putLong(0, 1)
                    .putLong(8, 2)
                    .putLong(16, 3)
                    .putLong(24, 4)
                    .commit(SMALL));
        }
    }

    @Benchmark
    public int idlePoll() {
        return receiver.poll(handler);
    }

    @Override
    void close() {
        mailbox.close();
    }

    private long poll(long position) {
        if (receiver.poll(handler) != 1) {
            throw new IllegalStateException("the message at " + position + " did not arrive");
        }
        return sum;
    }
}
