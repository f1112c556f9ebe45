package io.pigeonhole.bench;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.bench.report.Result;
import io.pigeonhole.bench.report.Slice;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Work;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Times new JVMs from their launch until they print a mark. */
final class ColdStart implements Scenario {
    /** A byte that no JVM option prints. */
    private static final byte MARK = 6;

    @Override
    public String name() {
        return "cold";
    }

    @Override
    public String description() {
        return "A new JVM with no flags creates a mailbox, sends a message and receives it.";
    }

    @Override
    public Result run(Context context) throws IOException, InterruptedException {
        Result result = new Result(name(), description());
        int rounds = context.options().rounds(2);
        for (int round = 0; round < rounds; round++) {
            context.progress().accept("round " + (round + 1) + " of " + rounds);
            for (int turn = round; turn < round + 2; turn++) {
                boolean ours = turn % 2 == 0;
                long nanos = time(ours ? FirstMessage.class : Empty.class, "box" + round, context);
                Lane lane = new Lane(Work.START, ours ? Peer.PIGEONHOLE : Peer.EMPTY_MAIN, 1, 1);
                result.add(lane, new Slice(List.of(new Reading(1, nanos, 0))));
            }
        }
        return result;
    }

    private long time(Class<?> main, String mailbox, Context context) throws IOException, InterruptedException {
        Options options = context.options();
        Path log = context.logs().resolve(name() + ".log");
        ProcessBuilder builder = new ProcessBuilder(Jvm.command(
                        List.of(), options, main, List.of(context.scratch().resolve(mailbox))))
                .redirectError(log.toFile());
        long start = System.nanoTime();
        Process process = builder.start();
        CompletableFuture.delayedExecutor(options.timeoutSeconds, TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        long nanos = 0;
        try (InputStream out = process.getInputStream()) {
            for (int next = out.read(); next >= 0; next = out.read()) {
                if (next == MARK) {
                    nanos = System.nanoTime() - start;
                }
            }
        }
        if (process.waitFor() != 0 || nanos == 0) {
            throw new IOException("a JVM hung or printed no message; see " + log);
        }
        return nanos;
    }

    static final class Empty {
        private Empty() {}

        public static void main(String[] args) {
            System.out.write(MARK);
            System.out.flush();
        }
    }

    /** The handler is a class: a JVM's first lambda costs tens of milliseconds, whoever writes it. */
    static final class FirstMessage implements MessageHandler {
        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Sender sender = mailbox.sender();
                    Receiver receiver = mailbox.receiver()) {
                sender.send(new byte[] {MARK});
                receiver.receive(new FirstMessage(), Duration.ofSeconds(5));
            }
        }

        @Override
        public void onMessage(Message message) {
            System.out.write(message.getByte(0));
            System.out.flush();
        }
    }
}
