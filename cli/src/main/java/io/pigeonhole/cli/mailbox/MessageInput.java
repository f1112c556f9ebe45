package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.StandardStream;
import io.pigeonhole.cli.console.Text;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which send and publish turn their input into messages, and the reading itself. */
final class MessageInput {
    /** Where the messages go. */
    interface Destination {
        int maxMessageBytes();

        void send(int tag, byte[] bytes, int offset, int length);

        /** The subject ends in a verb, as "line 3 is". The length is 0 if the rest was never read. */
        Failure tooLong(String subject, long length);
    }

    private static final String STANDARD_INPUT = "-";

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Take this file as one message, or with --json as the lines; - is standard input.")
    private @Nullable String file;

    @Option(names = "--tag", paramLabel = "N", description = "The messages' tag: 0 to 16777215 (default: 0).")
    private long tag;

    @Option(
            names = "--json",
            description = "Read each line as JSON, with \"text\" or \"base64\" and perhaps \"tag\", as peek writes it.")
    private boolean json;

    private long sent;

    int tag() {
        return Quantities.intWithin("--tag", tag, 0, Sender.MAX_TAG);
    }

    /** Checks the options too, so that a mistake in them creates nothing. */
    InputStream open() throws IOException {
        tag();
        if (file == null || file.equals(STANDARD_INPUT) || StandardStream.INPUT.leadsTo(Path.of(file))) {
            StandardStream.INPUT.requireOpen();
            if (Files.isDirectory(StandardStream.INPUT.path())) {
                throw new Failure("standard input is a directory; redirect it from a file or a pipe");
            }
        }
        return file == null || file.equals(STANDARD_INPUT) ? System.in : new FileInputStream(file);
    }

    Failure unreadable(IOException e) {
        return Failure.cannot("read " + (file == null ? "standard input" : "--file"), e);
    }

    /** The length of a regular file that is to be one message, and otherwise 0. */
    long knownLength() {
        return json || file == null || file.equals(STANDARD_INPUT) ? 0 : new File(file).length();
    }

    /** The subject of a sentence about that file's length. */
    String describeFile() {
        return "--file " + file + " has " + knownLength() + " bytes,";
    }

    /** Sends everything. A failure says how much had been "sent" or "published" by then. */
    void sendAll(InputStream in, Destination to, String verb) throws IOException {
        if (file != null && !json) {
            sendWhole(in, to);
            return;
        }
        long done = 0;
        try {
            LineReader lines =
                    new LineReader(in, json ? JsonLine.maxLineBytes(to.maxMessageBytes()) : to.maxMessageBytes());
            for (LineReader.Result result = lines.next(); result != LineReader.Result.END; result = lines.next()) {
                if (result == LineReader.Result.TOO_LONG) {
                    throw to.tooLong("line " + (done + 1) + " is", 0);
                } else if (json) {
                    sendJson(lines, done + 1, to);
                } else {
                    to.send((int) tag, lines.buffer(), lines.offset(), lines.length());
                    sent++;
                }
                done++;
            }
        } catch (IOException | RuntimeException | OutOfMemoryError | InternalError e) {
            Failure failure = e instanceof IOException io ? unreadable(io) : Failure.of(e);
            String what = json ? Text.count(sent, "message") + (sent == 1 ? " was " : " were ") : "the input was ";
            throw failure.and(sent == 0 ? "nothing was " + verb : what + verb + " up to and including line " + done);
        }
    }

    private void sendJson(LineReader lines, long number, Destination to) throws IOException {
        try {
            JsonLine line = JsonLine.parse(lines.buffer(), lines.offset(), lines.length(), (int) tag);
            if (line != null) {
                byte[] payload = line.payload();
                if (payload.length > to.maxMessageBytes()) {
                    throw to.tooLong("its payload has " + payload.length + " bytes,", payload.length);
                }
                to.send(line.tag(), payload, 0, payload.length);
                sent++;
            }
        } catch (RuntimeException e) {
            throw Failure.of(e).at("line " + number);
        }
    }

    private void sendWhole(InputStream in, Destination to) throws IOException {
        int limit = to.maxMessageBytes();
        if (knownLength() > limit) {
            throw to.tooLong(describeFile(), knownLength());
        }
        byte[] payload = in.readNBytes(limit);
        if (payload.length == limit && in.read() >= 0) {
            throw to.tooLong("--file " + file + " is", 0);
        }
        to.send((int) tag, payload, 0, payload.length);
    }
}
