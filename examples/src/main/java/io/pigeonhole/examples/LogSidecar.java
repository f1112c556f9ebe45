package io.pigeonhole.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.SenderEvent;
import io.pigeonhole.SharedSender;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * An application's 200 threads log through one shared sender, and a sidecar process appends their lines to a file. A
 * line that has been sent reaches the file even if the application is killed. To keep the file, give its name.
 */
public final class LogSidecar {
    private static final int THREADS = 200;
    private static final int LINES_EACH = 250;

    private LogSidecar() {}

    public static void main(String[] args) throws IOException {
        Stage stage = new Stage();
        Path file = args.length == 0 ? stage.path("app.log") : Path.of(args[0]);
        AtomicBoolean applicationEnded = new AtomicBoolean();
        ReceiverOptions options = ReceiverOptions.defaults()
                .withManualCommit()
                .withListener(event -> applicationEnded.set(event.kind() != SenderEvent.Kind.JOINED));

        long lines = 0;
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        try (OutputStream log = new FileOutputStream(file.toFile(), true);
                Mailbox mailbox = Mailbox.open(stage.path("log"));
                Receiver receiver = mailbox.receiver(options)) {
            stage.start(Application.class, mailbox.path());
            while (!applicationEnded.get()) { // a sender's end is reported after its last message
                lines += receiver.receive(message -> batch.writeBytes(message.toByteArray()), Duration.ofMillis(100));
                batch.writeTo(log);
                batch.reset();
                receiver.commit(); // only now, so that a sidecar that is killed loses no line
            }
        }
        System.out.println("the sidecar wrote " + lines + " lines from " + THREADS + " threads");
    }

    /** The other process. */
    static final class Application {
        private Application() {}

        public static void main(String[] args) throws InterruptedException {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    SharedSender log = SharedSender.of(mailbox.sender("application"))) {
                List<Thread> workers = IntStream.range(0, THREADS)
                        .mapToObj(number -> new Thread(() -> work(log), "worker-" + number))
                        .toList();
                workers.forEach(Thread::start);
                for (Thread worker : workers) {
                    worker.join();
                }
            }
        }

        /** To drop lines instead of waiting when the sidecar lags, use {@code trySend}. */
        private static void work(SharedSender log) {
            for (int step = 0; step < LINES_EACH; step++) {
                byte[] line = (Thread.currentThread().getName() + " step " + step + "\n").getBytes(UTF_8);
                log.send(0, line, 0, line.length, Stage.PATIENCE);
            }
        }
    }
}
