package io.pigeonhole.release.guard;

import static java.lang.Integer.parseInt;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.group.Group;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;

/** A peer's process. It runs on either version, through the public API, and replies once to each line of input. */
final class PeerMain {
    static final String REPLY = "reply ";
    static final String REFUSED = "refused: ";
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Path directory;
    private final Mailbox mailbox;
    private SenderRole sender;
    private ReceiverRole receiver;
    private WindowRole window;

    private PeerMain(Path directory) {
        this.directory = directory;
        mailbox = Mailbox.open(
                directory.resolve("mailbox"),
                MailboxOptions.defaults().withSenders(4).withSlotBytes(Payloads.SLOT_BYTES));
    }

    public static void main(String[] args) throws IOException, URISyntaxException {
        PeerMain peer = new PeerMain(Path.of(args[0]));
        reply(Path.of(Mailbox.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            try {
                reply(peer.obey(line.split(" ", -1)));
            } catch (MailboxException e) {
                reply(REFUSED + e.getClass().getSimpleName() + " " + e.getMessage());
            }
        }
    }

    static void reply(Object result) {
        System.out.println(REPLY + result);
    }

    private Object obey(String[] words) throws IOException {
        switch (words[0]) {
            case "sender" -> sender = new SenderRole(mailbox.sender(words[1]));
            case "send" -> sender.send(parseInt(words[1]), parseInt(words[2]));
            case "scribble" -> sender.scribble(Payloads.MAX_BYTES);
            case "send-batches" -> sender.sendBatches(parseInt(words[1]), parseInt(words[2]));
            case "scribble-batch" -> sender.scribbleBatch();
            case "await-handled" -> sender.awaitHandled();
            case "close-sender" -> sender.close();
            case "receiver" -> receiver = new ReceiverRole(mailbox, false);
            case "standby" -> receiver = new ReceiverRole(mailbox, true);
            case "stall" -> receiver.stall();
            case "close-receiver" -> receiver.close();
            case "allocate" -> window = WindowRole.allocate(directory.resolve("window"));
            case "open" -> window = WindowRole.open(words[1]);
            case "put" -> window.put(parseInt(words[1]));
            case "join" ->
                Group.join(directory.resolve("group"), parseInt(words[1]), 2).close();
            case "close-window" -> window.close();
            default -> {
                return answer(words);
            }
        }
        return "";
    }

    private Object answer(String[] words) throws IOException {
        return switch (words[0]) {
            case "has-receiver" -> sender.hasReceiver();
            case "receiver-state" -> MailboxStatus.of(mailbox.path()).receiverState();
            case "receive" -> receiver.receive(parseInt(words[1]));
            case "receive-until" -> receiver.receiveUntil(words[1]);
            case "sleep" -> receiver.sleep();
            case "handle" -> window.handle();
            case "get" -> window.get();
            case "add" -> window.add(parseInt(words[1]));
            case "is-live" -> window.isLive();
            default -> throw new IllegalArgumentException("no such command: " + words[0]);
        };
    }
}
