package io.pigeonhole.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.BufferedOutputStream;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Standard output: buffered, in UTF-8 and, unlike {@link System#out}, honest about a write that failed. */
public final class Output implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER_BYTES);
    private boolean checked;

    /** The other end of the pipe was closed, as {@code head} does. That is an ending, and not an error. */
    static final class ReaderLeft extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public interface JsonValue {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** Writes one line to standard error. */
    public static void note(String message) {
        System.err.writeBytes(("pigeonhole: " + Text.oneLine(message) + "\n").getBytes(UTF_8));
        System.err.flush();
    }

    /** {@link System#console} asks the same of standard input, which is often a pipe, so it is the second choice. */
    public static boolean isTerminal() {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            return hasConsole();
        }
        try {
            return Path.of("/dev/stdout").toRealPath().toString().matches("/dev/(pts/|tty|console).*");
        } catch (IOException e) {
            return false; // a pipe or a socket has no path
        }
    }

    /** Fails if standard output is closed. The first write does so too. */
    public Output requireOpen() {
        if (!checked) {
            StandardStream.OUTPUT.requireOpen();
            checked = true;
        }
        return this;
    }

    public void write(byte[] bytes) {
        requireOpen();
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void print(String text) {
        write(text.getBytes(UTF_8));
    }

    public void line(String text) {
        print(text + "\n");
    }

    /** Writes a line that should be seen before what comes next has finished. */
    public void say(String text) {
        line(text);
        flush();
    }

    public void lines(List<String> lines) {
        lines.forEach(this::line);
    }

    /** Writes a value on one line, in ASCII, so that it is safe in a terminal too. */
    public void json(JsonValue value) {
        requireOpen();
        try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
            value.writeTo(json);
            json.writeRaw('\n');
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        flush();
    }

    /** From JDK 22 there may be a console without a terminal, and a method that tells. */
    @SuppressWarnings("SystemConsoleNull") // before 22, null is the only sign
    private static boolean hasConsole() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException olderJdk) {
            return true;
        }
    }

    private static RuntimeException failure(IOException e) {
        return isBrokenPipe(e) ? new ReaderLeft() : Failure.cannot("write to standard output", e);
    }

    /** Java gives no error number, and the C library translates the text, so break a pipe and compare. */
    private static boolean isBrokenPipe(IOException e) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException brokenPipe) {
            return Objects.equals(brokenPipe.getMessage(), e.getMessage());
        }
    }

    /** Loaded only by the commands that write JSON. */
    private static final class Json {
        static final JsonFactory FACTORY = new JsonFactoryBuilder()
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .characterEscapes(new EscapeDelete())
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                .build();
    }

    /** JSON lets DEL, a control character, through as it is. */
    private static final class EscapeDelete extends CharacterEscapes {
        private static final long serialVersionUID = 1;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[0x7f] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return null;
        }
    }
}
