package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.testing.Child;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Real shortages, in child JVMs. {@code ShortageStepsTest} injects them at every step. */
class ShortageTest extends MailboxFixture {
    private static final ReceiverOptions NO_SPIN = ReceiverOptions.defaults().withSpin(Duration.ZERO);
    private static final int CROWD = 1024;

    @Test
    void aCrowdWakesAReceiverThatHasFewerDescriptorsThanSenders() {
        Path path = temp.resolve("crowd");
        try (Mailbox crowd = Mailbox.open(path, SMALL.withSenders(CROWD))) {
            List<Sender> senders = new ArrayList<>();
            while (senders.size() < CROWD) {
                senders.add(crowd.sender());
            }
            try (Child receiver = limited(CROWD, Selecting.class, path)) {
                for (Sender sender : senders) {
                    receiver.awaitLine("asleep");
                    Texts.send(sender, "slot " + sender.slot());
                    assertEquals(sender.slot() + "", receiver.awaitLine("slot "));
                }
                assertTrue(Integer.parseInt(receiver.awaitLine("descriptors ")) < 200);
            }
        }
    }

    static final class Selecting {
        public static void main(String[] args) throws IOException {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Selector selector = Selector.open()) {
                Receiver receiver = mailbox.receiver();
                for (int i = 0; i < CROWD; i++) {
                    receiver.prepareSelect(selector);
                    System.out.println("asleep");
                    selector.select(key -> {}, 100);
                    System.out.println(Texts.receive(receiver, 1).get(0));
                }
                System.out.println("descriptors " + descriptors());
            }
        }
    }

    @Test
    void withNoDescriptorLeftAReceiverServesWhatItHasAndTheRestLater() {
        Sender early = mailbox.sender();
        Texts.send(early, "first");
        try (Child receiver = limited(128, Starved.class, box)) {
            receiver.awaitLine("starved");
            Texts.send(mailbox.sender(), "from a new slot");
            assertMentions(receiver.awaitLine("error "), "map slot 1", "Too many open files");
            Texts.send(early, "from a mapped slot");
            assertEquals("[from a mapped slot]", receiver.awaitLine("= "));
            assertEquals("[from a new slot]", receiver.awaitLine("= "));
        }
    }

    static final class Starved {
        public static void main(String[] args) throws IOException {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                // A class in a directory takes a descriptor to load, unlike one in a jar.
                for (String name :
                        List.of("MailboxException", "internal.files.Failures", "internal.waiting.bell.Bell")) {
                    Class.forName("io.pigeonhole." + name);
                }
                Receiver receiver = mailbox.receiver(NO_SPIN);
                Texts.receive(receiver, 1);
                List<FileInputStream> hoard = new ArrayList<>();
                try {
                    while (true) {
                        hoard.add(new FileInputStream("/dev/null"));
                    }
                } catch (IOException full) {
                    System.out.println("starved");
                }
                try {
                    Texts.receive(receiver, 1);
                } catch (MailboxException e) {
                    System.out.println("error " + e.getMessage());
                }
                System.out.println("= " + Texts.receive(receiver, 1));
                for (FileInputStream file : hoard) {
                    file.close();
                }
                System.out.println("= " + Texts.receive(receiver, 1));
            } catch (ClassNotFoundException e) {
                throw new AssertionError(e);
            }
        }
    }

    @Test
    void aSelectorThatIsNoLongerUsedHoldsNoDescriptorsOfLaterSenders() {
        try (Child child = Child.java(ComingAndGoing.class, box)) {
            List<String> counts = child.awaitSuccess();
            assertEquals(counts.get(0), counts.get(1));
        }
    }

    static final class ComingAndGoing {
        public static void main(String[] args) throws IOException {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Selector selector = Selector.open()) {
                Receiver receiver = mailbox.receiver(NO_SPIN);
                receiver.prepareSelect(selector);
                for (int senders = 1; senders <= 500; senders++) {
                    mailbox.sender().close(); // its joining rings, if the receiver's last act was a sleep
                    for (int i = senders % 490 == 10 ? 10 : 1; i > 0; i--) {
                        receiver.receive(IGNORE, Duration.ofMillis(1));
                    }
                    if (senders % 490 == 10) {
                        System.out.println(descriptors());
                    }
                    fallAsleep(mailbox);
                }
            }
        }

        private static void fallAsleep(Mailbox mailbox) {
            MailboxFiles files = new MailboxDirectory(mailbox.path()).open(SMALL.stated);
            try (var unused = files.locks) {
                files.signals.getAndClearFlagBits(Signals.ALL_SLOTS);
                files.signals.getAndSetFlagBits(Signals.SLEEPING);
            }
        }
    }

    @Test
    void aSlotThatIsFirstSeenWhileTheHeapIsFullIsServedLater() {
        try (Child child = java(List.of("-Xmx16m", "-XX:-UseTLAB"), FullHeap.class)) {
            assertEquals(List.of("served"), child.awaitSuccess());
        }
    }

    /** Gives the heap back in small pieces, until a poll returns. */
    static final class FullHeap {
        private static Object[] hoard;

        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                Receiver receiver = mailbox.receiver();
                Texts.send(mailbox.sender(), "first");
                Texts.drain(receiver);
                Texts.send(mailbox.sender(), "served");
                MessageHandler leave = Message::defer;
                Object[] crumbs = new Object[1000];
                for (int i = 0; i < crumbs.length; i++) {
                    crumbs[i] = new byte[32];
                }
                for (int size = 1 << 20; size > 0; size /= 16) {
                    try {
                        while (true) {
                            Object[] more = new Object[size];
                            more[0] = hoard;
                            hoard = more;
                        }
                    } catch (OutOfMemoryError full) {
                        // on to smaller pieces
                    }
                }
                int failures = 0;
                for (boolean failed = true; failed; ) {
                    try {
                        receiver.poll(leave);
                        failed = false;
                    } catch (OutOfMemoryError e) {
                        crumbs[failures++] = null;
                    }
                }
                hoard = null;
                assertTrue(failures > 0);
                Texts.receive(receiver, 1).forEach(System.out::println);
            }
        }
    }

    @Test
    void closeFreesTheSlotAndTheRoleAfterTheStackRanOut() {
        try (Child child = java(List.of("-Xss256k"), FullStack.class)) {
            assertEquals(List.of("[after]"), child.awaitSuccess());
        }
    }

    /** Calls at the very end of the stack, and then at each depth above it, until a call has room to return. */
    static final class FullStack {
        private static final byte[] PAYLOAD = new byte[8];

        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                for (int round = 0; round < 20; round++) {
                    try (Sender sender = mailbox.sender("deep");
                            Receiver receiver = mailbox.receiver()) {
                        Runnable send = () -> sender.trySend(0, PAYLOAD, 0, PAYLOAD.length);
                        Runnable poll = () -> receiver.poll(IGNORE);
                        send.run();
                        poll.run();
                        send.run();
                        descend(poll);
                        descend(send);
                    } catch (IllegalStateException refused) {
                        assertMentions(refused.getMessage(), "'deep'", "close it");
                    }
                }
                Receiver receiver = mailbox.receiver();
                Texts.drain(receiver);
                Texts.send(mailbox.sender("deep"), "after");
                System.out.println(Texts.receive(receiver, 1));
            }
        }

        @SuppressWarnings("InfiniteRecursion") // until the stack is full
        private static void descend(Runnable call) {
            try {
                descend(call);
            } catch (StackOverflowError e) {
                call.run();
            }
        }
    }

    private Child java(List<String> options, Class<?> main) {
        return Child.start(new ProcessBuilder(Child.javaCommand(options, main, box)));
    }

    private static Child limited(int descriptors, Class<?> main, Path path) {
        List<String> command =
                new ArrayList<>(List.of("sh", "-c", "ulimit -n " + descriptors + " && exec \"$@\"", "sh"));
        command.addAll(Child.javaCommand(List.of(), main, path));
        return Child.start(new ProcessBuilder(command));
    }

    private static int descriptors() {
        return Path.of("/proc/self/fd").toFile().list().length;
    }
}
