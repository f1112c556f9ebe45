package io.pigeonhole.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Elements;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Another process with one window, which carries out a command for each line and answers with a result or an error. */
final class Peer implements AutoCloseable {
    static final int BLOCK_LONGS = 512;

    private static final String ANSWER = "answer ";

    final Child process;

    Peer() {
        this(List.of());
    }

    /** Runs the JVM under another command. */
    Peer(List<String> wrapper) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(Child.javaCommand(List.of(), Main.class));
        process = Child.start(new ProcessBuilder(command));
    }

    void begin(Object... words) {
        process.tell(Stream.of(words).map(Object::toString).collect(Collectors.joining("\t")));
    }

    String answer() {
        return process.awaitLine(ANSWER);
    }

    String ask(Object... words) {
        begin(words);
        return answer();
    }

    /** Asks for something that answers with a handle. */
    WindowHandle askHandle(Object... words) {
        String answer = ask(words);
        if (!answer.startsWith("window:")) {
            throw new AssertionError(answer);
        }
        return WindowHandle.parse(answer);
    }

    @Override
    public void close() {
        process.close();
    }

    static List<String> namesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    static final class Main {
        private Window window;

        public static void main(String[] args) throws IOException {
            Main main = new Main();
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                try {
                    System.out.println(ANSWER + main.run(line.split("\t", -1)));
                } catch (IOException | RuntimeException e) {
                    System.out.println(ANSWER + e.getClass().getSimpleName() + ": " + e.getMessage());
                }
            }
        }

        private Object run(String[] words) throws IOException {
            return switch (words[0]) {
                case "allocate" -> use(Window.allocate(Path.of(words[1]), Long.parseLong(words[2])));
                case "register" -> use(Window.register(Path.of(words[1])));
                case "open" -> use(Window.open(WindowHandle.parse(words[1])));
                case "delete" -> Window.delete(Path.of(words[1]));
                case "list" -> namesIn(Path.of(words[1]));
                case "write" -> Files.write(Path.of(words[1]), new byte[Integer.parseInt(words[2])]);
                case "read" -> Files.readAllBytes(Path.of(words[1])).length;
                case "close" -> close();
                case "put" -> put(Long.parseLong(words[1]), words[2].getBytes(UTF_8));
                case "get" -> get(Long.parseLong(words[1]), new byte[Integer.parseInt(words[2])]);
                case "count" -> count(Integer.parseInt(words[1]));
                case "notify" -> putThenNotify(Path.of(words[1]), Integer.parseInt(words[2]));
                case "flag" -> putThenFlag(Integer.parseInt(words[1]));
                case "accumulate" -> accumulate(Integer.parseInt(words[1]));
                case "hammer" -> hammer();
                default -> throw new IllegalArgumentException(words[0]);
            };
        }

        private WindowHandle use(Window opened) {
            window = opened;
            return opened.handle();
        }

        private String close() {
            window.close();
            return "ok";
        }

        private String put(long byteOffset, byte[] text) {
            window.put(byteOffset, text, 0, text.length);
            return "ok";
        }

        private String get(long byteOffset, byte[] text) {
            window.get(byteOffset, text, 0, text.length);
            return new String(text, UTF_8);
        }

        /** Waits for the word at 0, counts at 8 by adding and at 16 by compare-and-set, and sums the tickets drawn. */
        private long count(int times) {
            Await.until("the start", () -> window.getLongAcquire(0) != 0);
            long tickets = 0;
            for (int i = 0; i < times; i++) {
                tickets += window.getAndAddLong(8, 1);
                long seen;
                do {
                    seen = window.getLongAcquire(16);
                } while (!window.compareAndSetLong(16, seen, seen + 1));
            }
            return tickets;
        }

        /** Waits for the flag at 0, then adds 1 to a number of each type from byte 8, and sums what it swaps out at 32. */
        private long accumulate(int times) {
            window.awaitFlag(0, 1, Await.PATIENCE);
            long swapped = 0;
            for (int i = 0; i < times; i++) {
                window.accumulate(8, Elements.of(new long[] {1}));
                window.accumulate(16, Elements.of(new double[] {1}));
                window.accumulate(24, Elements.of(new int[] {1}));
                window.accumulate(28, Elements.of(new float[] {1}));
                swapped += window.getAndSetLong(32, i);
            }
            return swapped;
        }

        /** Fills block after block with its number plus one, and announces each by a message with that tag. */
        private String putThenNotify(Path mailboxPath, int blocks) {
            try (Mailbox mailbox = Mailbox.open(mailboxPath);
                    Sender sender = mailbox.sender()) {
                long[] block = new long[BLOCK_LONGS];
                for (int i = 0; i < blocks; i++) {
                    Arrays.fill(block, i + 1L);
                    window.put((long) i * BLOCK_LONGS * Long.BYTES, block, 0, BLOCK_LONGS);
                    sender.send(i, new byte[0], 0, 0, Await.PATIENCE);
                }
            }
            return "ok";
        }

        /** Fills blocks 1 and up with their numbers, and announces each by the flag at 0. */
        private String putThenFlag(int blocks) {
            long[] block = new long[BLOCK_LONGS];
            for (long i = 1; i <= blocks; i++) {
                Arrays.fill(block, i);
                window.putThenFlag(i * BLOCK_LONGS * Long.BYTES, Elements.of(block), 0, i);
            }
            return "ok";
        }

        /** Fills the first block with 1, 2, 3 and so on until it is revoked, and returns the last that succeeded. */
        private long hammer() {
            long[] block = new long[BLOCK_LONGS];
            for (long done = 0; ; done++) {
                Arrays.fill(block, done + 1);
                try {
                    window.put(0, block, 0, BLOCK_LONGS);
                } catch (WindowRevokedException e) {
                    return done;
                }
            }
        }
    }
}
