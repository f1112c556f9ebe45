package io.pigeonhole.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.io.IOException;
import java.nio.file.Path;

/** One message from one process to another. It makes no difference which of them opens the mailbox first. */
public final class Hello {
    private Hello() {}

    public static void main(String[] args) throws IOException {
        Stage stage = new Stage();
        Path greetings = stage.path("greetings");
        stage.start(Greeter.class, greetings, args.length == 0 ? "world" : String.join(" ", args));

        try (Mailbox mailbox = Mailbox.open(greetings);
                Receiver receiver = mailbox.receiver()) {
            if (receiver.receive(Hello::print, Stage.PATIENCE) == 0) {
                throw new IllegalStateException("the greeter sent nothing");
            }
        }
    }

    private static void print(Message message) {
        System.out.println(message.senderName() + " says: " + new String(message.toByteArray(), UTF_8));
    }

    /** The other process. */
    static final class Greeter {
        private Greeter() {}

        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Sender sender = mailbox.sender("greeter")) {
                sender.send(("Hello, " + args[1] + "!").getBytes(UTF_8));
            }
        }
    }
}
