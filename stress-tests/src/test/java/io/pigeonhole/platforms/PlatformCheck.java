package io.pigeonhole.platforms;

import static io.pigeonhole.testing.Await.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Service;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What {@code bin/check-platforms} runs on each platform. It talks to a {@link Server} in every shape, kills it in its
 * handlers, goes on with a successor, and deletes everything while it is still mapped. It needs no test library.
 *
 * <p>Its arguments, if any, are a command that goes before {@code java}, such as an emulator.
 */
final class PlatformCheck {
    /** They fill a slot and the topic's ring more than once in all, and run from 1 byte to many lines. */
    private static final List<String> TEXTS = IntStream.range(0, 600)
            .mapToObj(i -> i + "x".repeat(i % 50 * (i % 50) * 2))
            .toList();

    private static final int ADDITIONS = 500;

    private final Path directory;
    private final List<String> emulator;
    private final Sender requests;
    private final Receiver replies;
    private final Caller caller;
    private final Subscriber subscriber;

    private PlatformCheck(
            Path directory, List<String> emulator, Mailbox requests, Mailbox replies, Service service, Topic topic) {
        this.directory = directory;
        this.emulator = emulator;
        this.requests = requests.sender("check");
        this.replies = replies.receiver();
        this.caller = service.caller();
        this.subscriber = topic.subscriber(SubscriberOptions.defaults().withDelivery(Delivery.LOSSLESS));
    }

    public static void main(String[] args) throws IOException {
        Path directory = Files.createTempDirectory(Mailbox.defaultDirectory(), "check-");
        run(directory, List.of(args));
        Files.delete(directory);
        System.out.printf(
                "passed on %s, %s, Java %s%n",
                System.getProperty("os.name"), System.getProperty("os.arch"), System.getProperty("java.version"));
    }

    static void run(Path directory, List<String> emulator) throws IOException {
        try (Mailbox requests = Mailbox.open(directory.resolve("requests"));
                Mailbox replies = Mailbox.open(directory.resolve("replies"));
                Service service = Service.open(directory.resolve("service"));
                Topic topic = Topic.open(directory.resolve("topic"))) {
            PlatformCheck check = new PlatformCheck(directory, emulator, requests, replies, service, topic);
            check.useAndKillServer();
            check.goOnWithSuccessor();
        }
        deleteAll(directory);
        reuseNames(directory);
    }

    private void useAndKillServer() {
        try (Child server = startServer();
                Window window = openWindow()) {
            useEveryShape(window, 0);
            refused(MailboxBusyException.class, () -> Window.register(directory.resolve("window")));
            try (Mailbox second = Mailbox.open(directory.resolve("requests"))) {
                refused(MailboxBusyException.class, second::receiver);
            }
            refused(MailboxBusyException.class, () -> Mailbox.delete(directory.resolve("requests")));

            send(Server.HANG, "in the handler");
            caller.start(Server.HANG, new byte[0], 0, 0);
            server.awaitLine("hanging");
            server.awaitLine("hanging");
            expect("live peers", List.of(true, true, true, true), liveness(window));
            server.kill();
            Await.until("every shape sees the death", () -> !liveness(window).contains(true));
            CallFailedException failed = refused(CallFailedException.class, () -> caller.awaitReply(PATIENCE));
            expect("the call's failure", MailboxException.Reason.RESPONDER_DIED, failed.reason());
            expect("that it may have run", true, failed.mayHaveRun());
            send(Server.ECHO, "to nobody");
            System.out.println("a kill is seen by the sender, the caller, the subscriber and the window's peer");
        }
    }

    private void goOnWithSuccessor() {
        try (Child successor = startServer()) {
            expect("what was left", List.of("in the handler", "to nobody"), take(2, replies::receive));
            try (Window window = openWindow()) {
                useEveryShape(window, 2 * ADDITIONS);
            }
            send(Server.QUIT, "");
            successor.awaitSuccess();
        }
    }

    private void useEveryShape(Window window, long sum) {
        for (int from = 0; from < TEXTS.size(); from += 100) {
            List<String> some = TEXTS.subList(from, from + 100);
            some.forEach(text -> send(Server.ECHO, text));
            expect("the echoes", some, take(some.size(), replies::receive));
            some.forEach(text -> send(Server.PUBLISH, text));
            expect("the topic", some, take(some.size(), subscriber::receive));
        }
        for (String text : TEXTS.subList(0, 50)) {
            byte[] request = text.getBytes(UTF_8);
            byte[] reply = caller.call(Server.ECHO, request, 0, request.length, PATIENCE)
                    .toByteArray();
            expect("a reply", text, new String(reply, UTF_8));
        }
        long last = 0;
        for (int i = 0; i < ADDITIONS; i++) {
            last = send(Server.ADD_IN_WINDOW, "");
            window.getAndAddLong(0, 1);
        }
        requests.awaitHandled(last, PATIENCE);
        expect("the sum in the window", sum + 2 * ADDITIONS, window.getLongAcquire(0));
        System.out.println("mailboxes, calls, a topic and a window work between two processes");
    }

    private static void deleteAll(Path directory) throws IOException {
        expect(
                "the deletes",
                List.of(true, true, true, true, true),
                List.of(
                        Mailbox.delete(directory.resolve("requests")),
                        Mailbox.delete(directory.resolve("replies")),
                        Service.delete(directory.resolve("service")),
                        Topic.delete(directory.resolve("topic")),
                        Window.delete(directory.resolve("window"))));
        try (Stream<Path> left = Files.list(directory)) {
            expect("the files left", List.of(), left.toList());
        }
    }

    /** This process still maps the deleted files, and must not take them for the new ones. */
    private static void reuseNames(Path directory) {
        Path requests = directory.resolve("requests");
        Path file = directory.resolve("window");
        for (int round = 0; round < 2; round++) {
            try (Mailbox mailbox = Mailbox.open(requests);
                    Window window = Window.allocate(file, 1 << 20)) {
                expect(
                        "a new mailbox's slots",
                        List.of(),
                        MailboxStatus.of(requests).slots());
                expect("a new window's first word", 0L, window.getAndAddLong(0, 1));
                mailbox.sender().send(new byte[1]);
            }
            expect("the deletes", true, Mailbox.delete(requests) && Window.delete(file));
        }
        System.out.println("mapped files are deleted, and their names start afresh");
    }

    private Child startServer() {
        List<String> command = new ArrayList<>(emulator);
        command.addAll(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Server.class, directory));
        Child server = Child.start(new ProcessBuilder(command));
        try {
            server.awaitLine("ready");
            return server;
        } catch (AssertionError e) {
            server.close();
            throw e;
        }
    }

    private Window openWindow() {
        send(Server.SHARE_WINDOW, "");
        return Window.open(WindowHandle.parse(take(1, replies::receive).get(0)));
    }

    private List<Boolean> liveness(Window window) {
        return List.of(requests.hasReceiver(), caller.hasResponder(), subscriber.hasPublisher(), window.isLive());
    }

    private long send(int tag, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return requests.send(tag, bytes, 0, bytes.length, PATIENCE);
    }

    private static List<String> take(int count, ToIntBiFunction<MessageHandler, Duration> receive) {
        List<String> texts = new ArrayList<>();
        MessageHandler handler = message -> texts.add(new String(message.toByteArray(), UTF_8));
        while (texts.size() < count) {
            expect("a message in time", true, receive.applyAsInt(handler, PATIENCE) > 0);
        }
        return texts;
    }

    private static void expect(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new AssertionError(what + ": expected " + expected + ", but found " + found);
        }
    }

    private static <E extends RuntimeException> E refused(Class<E> kind, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            if (kind.isInstance(e)) {
                return kind.cast(e);
            }
            throw e;
        }
        throw new AssertionError("expected a " + kind.getSimpleName());
    }
}
