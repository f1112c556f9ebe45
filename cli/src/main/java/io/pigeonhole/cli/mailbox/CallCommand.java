package io.pigeonhole.cli.mailbox;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Sender;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Service;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.StandardStream;
import io.pigeonhole.cli.console.Text;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "call",
        description = {
            "Call a service with each line of standard input, and write each reply as a line.",
            "It stops at the first call that fails, and says whether that one may have run."
        },
        footer = {
            "  echo EURUSD | pigeonhole call prices",
            "  pigeonhole call thumbnails --file photo.jpg --timeout 2s > small.jpg"
        })
public final class CallCommand implements Runnable {
    @Parameters(paramLabel = "SERVICE", description = "A service's name, or its path if it has a slash.")
    private String name = "";

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Send this file as one request, and add nothing to the reply; - is standard input.")
    private @Nullable String file;

    @Option(names = "--tag", paramLabel = "N", description = "The requests' tag: 0 to 16777215 (default: 0).")
    private long tag;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Give a call up after this long (default: 10s).")
    private Duration timeout = Duration.ofSeconds(10);

    @Override
    public void run() {
        Quantities.within("--tag", tag, 0, Sender.MAX_TAG);
        StandardStream.OUTPUT.requireOpen(); // before a call runs whose reply would be lost
        if (file == null || file.equals("-") || StandardStream.INPUT.leadsTo(Path.of(file))) {
            StandardStream.INPUT.requireOpen();
        }
        try (InputStream in = file == null || file.equals("-") ? System.in : new FileInputStream(file);
                Service service = Service.openExisting(MailboxArgument.pathOf(name));
                Caller caller = service.caller();
                Output out = new Output()) {
            if (file == null) {
                callLines(in, caller, out);
            } else {
                callWhole(in, caller, out);
            }
        } catch (IOException e) {
            throw Failure.cannot("read " + (file == null ? "standard input" : "--file"), e);
        }
    }

    private void callLines(InputStream in, Caller caller, Output out) throws IOException {
        LineReader lines = new LineReader(in, caller.maxMessageBytes());
        boolean terminal = Output.isTerminal();
        long line = 1;
        for (LineReader.Result result = lines.next(); result != LineReader.Result.END; result = lines.next(), line++) {
            if (result == LineReader.Result.TOO_LONG) {
                throw tooLong("line " + line, caller);
            }
            try {
                show(call(caller, lines.buffer(), lines.offset(), lines.length()), terminal, out);
            } catch (MailboxException e) {
                throw Failure.of(e).and("that was line " + line);
            }
            out.say("");
        }
    }

    private void callWhole(InputStream in, Caller caller, Output out) throws IOException {
        byte[] request = in.readNBytes(caller.maxMessageBytes() + 1);
        if (request.length > caller.maxMessageBytes()) {
            throw tooLong("--file " + file, caller);
        }
        show(call(caller, request, 0, request.length), Output.isTerminal(), out);
    }

    private byte[] call(Caller caller, byte[] request, int offset, int length) {
        return caller.call((int) tag, request, offset, length, timeout).toByteArray();
    }

    private static void show(byte[] reply, boolean terminal, Output out) {
        if (terminal) {
            out.print(Text.escape(reply));
        } else {
            out.write(reply);
        }
    }

    private static Failure tooLong(String subject, Caller caller) {
        return new Failure(subject + " is above the limit of " + caller.maxMessageBytes()
                + " bytes for a request, which the service's creator sets by ServiceOptions.withMaxMessageBytes");
    }
}
