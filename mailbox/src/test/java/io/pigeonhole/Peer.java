package io.pigeonhole;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that does to a mailbox what a test tells it, one command a line. */
final class Peer implements AutoCloseable {
    final Child process;

    /** Starts the JVM behind a wrapper command, if one is given. */
    Peer(Path box, String... wrapper) {
        this(command(box, wrapper));
    }

    Peer(ProcessBuilder command) {
        process = Child.start(command);
    }

    static ProcessBuilder command(Object box, String... wrapper) {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Main.class, box));
        return new ProcessBuilder(command);
    }

    /** Returns the result, or the simple name and message of what was thrown. */
    String ask(String command) {
        process.tell(command);
        return process.awaitLine("= ");
    }

    /** Runs commands that must succeed. */
    Peer run(String... commands) {
        for (String command : commands) {
            String answer = ask(command);
            if (answer.contains("Exception")) {
                throw new AssertionError(command + ": " + answer);
            }
        }
        return this;
    }

    @Override
    public void close() {
        process.close();
    }

    static final class Main {
        private final String box;
        private Mailbox mailbox;
        private Sender sender;
        private Receiver receiver;

        Main(String box) {
            this.box = box;
        }

        public static void main(String[] args) throws IOException {
            Main main = new Main(args[0]);
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                String[] words = line.split(" ", 2);
                try {
                    System.out.println("= " + main.run(words[0], words.length > 1 ? words[1] : ""));
                } catch (RuntimeException e) {
                    System.out.println("= " + e.getClass().getSimpleName() + ": " + e.getMessage());
                }
            }
        }

        private Object run(String verb, String argument) {
            switch (verb) {
                case "path" -> {
                    return mailbox().path();
                }
                case "send" -> {
                    return sender.send(Texts.bytes(argument));
                }
                case "receive" -> {
                    return Texts.receive(receiver, Integer.parseInt(argument));
                }
                case "select" -> {
                    return Texts.awaitBell(receiver, () -> System.out.println("asleep"));
                }
                case "hasReceiver" -> {
                    return sender.hasReceiver();
                }
                case "sender" ->
                    sender = argument.isEmpty() ? mailbox().sender() : mailbox().sender(argument);
                case "receiver" -> receiver = mailbox().receiver();
                case "standby" -> receiver = mailbox().receiver(Await.PATIENCE);
                case "batcher" ->
                    receiver = mailbox().receiver(ReceiverOptions.defaults().withManualCommit());
                case "commit" -> receiver.commit();
                case "close" -> sender.close();
                default -> throw new AssertionError(verb);
            }
            return "ok";
        }

        private Mailbox mailbox() {
            if (mailbox == null) {
                mailbox = box.contains("/") ? Mailbox.open(Path.of(box)) : Mailbox.open(box);
            }
            return mailbox;
        }
    }
}
