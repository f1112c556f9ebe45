package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Counts and writes the messages of receive and subscribe, by the options that they share. */
final class MessagePrinter implements MessageHandler {
    private static final byte[] NEWLINE = {'\n'};

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Exit after this many messages, and leave the rest.")
    private @Nullable Long count;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Exit when no message has come for this long: with code 3 if short of --count, else 0.")
    private Duration timeout = Quantities.FOREVER;

    @Option(names = "--json", description = "Write one line of JSON for each message, with its tag, as peek does.")
    private boolean json;

    @Option(names = "--raw", description = "Write the payloads alone: no newline, and no escaping.")
    private boolean raw;

    private final Output out = new Output();
    private boolean escape;
    private long wanted;
    private long received;

    /** Checks the options and the output, before anything is created or consumed. */
    void prepare() {
        if (json && raw) {
            throw Failure.usage("--json and --raw are two different formats; choose one");
        }
        wanted = count == null ? Long.MAX_VALUE : Quantities.within("--count", count, 0, Long.MAX_VALUE);
        escape = !raw && Output.isTerminal();
        out.requireOpen();
    }

    Duration timeout() {
        return timeout;
    }

    boolean wantsMore() {
        return received < wanted;
    }

    @Override
    public void onMessage(Message message) {
        if (!wantsMore()) {
            message.defer();
            return;
        }
        if (json) {
            out.json(new MessageJson(message));
        } else if (escape) {
            out.line(Text.escape(message.toByteArray()));
        } else {
            out.write(message.toByteArray());
            if (!raw) {
                out.write(NEWLINE);
            }
        }
        received++;
    }

    void flush() {
        out.flush();
    }

    /** Fails if the timeout came before the count was reached. */
    void requireCount() {
        if (count != null && wantsMore()) {
            throw new Failure(
                    Failure.TIMED_OUT,
                    "received " + received + " of " + Text.count(wanted, "message")
                            + ", then none within the --timeout of " + timeout.toMillis() + " ms");
        }
    }
}
