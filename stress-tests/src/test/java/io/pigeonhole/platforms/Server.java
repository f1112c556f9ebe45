package io.pigeonhole.platforms;

import static io.pigeonhole.testing.Await.PATIENCE;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.window.Window;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The other process of a {@link PlatformCheck}: a receiver, a responder, a publisher and a window's owner at once. */
final class Server {
    // The tags of requests.
    static final int ECHO = 0;
    static final int PUBLISH = 1;
    static final int SHARE_WINDOW = 2;
    static final int ADD_IN_WINDOW = 3;
    static final int HANG = 4;
    static final int QUIT = 5;

    private final Sender replies;
    private final Publisher publisher;
    private final Window window;
    private volatile boolean quitting;

    private Server(Sender replies, Publisher publisher, Window window) {
        this.replies = replies;
        this.publisher = publisher;
        this.window = window;
    }

    public static void main(String[] args) throws InterruptedException {
        Path directory = Path.of(args[0]);
        Path file = directory.resolve("window");
        try (Mailbox requests = Mailbox.open(directory.resolve("requests"));
                Mailbox replies = Mailbox.open(directory.resolve("replies"));
                Service service = Service.open(directory.resolve("service"));
                Topic topic = Topic.open(directory.resolve("topic"));
                Window window = Files.exists(file) ? Window.register(file) : Window.allocate(file, 1 << 20);
                Receiver receiver = requests.receiver();
                Responder responder = service.responder()) {
            new Server(replies.sender("server"), topic.publisher(), window).serve(receiver, responder);
        }
    }

    private void serve(Receiver receiver, Responder responder) throws InterruptedException {
        Thread calls = new Thread(() -> {
            while (!quitting) {
                responder.receive(Server::onCall, PATIENCE);
            }
        });
        calls.setDaemon(true);
        calls.start();
        System.out.println("ready");
        while (!quitting) {
            if (receiver.receive(this::onMessage, PATIENCE) == 0) {
                throw new IllegalStateException("no request came");
            }
        }
        responder.wakeup();
        calls.join();
    }

    private void onMessage(Message message) {
        switch (message.tag()) {
            case ECHO -> replies.send(message, PATIENCE);
            case PUBLISH -> publisher.publish(message, PATIENCE);
            case SHARE_WINDOW -> replies.send(window.handle().toByteArray());
            case ADD_IN_WINDOW -> window.getAndAddLong(0, 1);
            case HANG -> {
                if (!message.mayBeRepeat()) {
                    hang();
                }
                replies.send(message, PATIENCE);
            }
            default -> quitting = true;
        }
    }

    private static void onCall(Message request, Claim reply) {
        if (request.tag() == HANG) {
            hang();
        }
        reply.putBytes(0, request.toByteArray(), 0, request.length()).commit(request.length());
    }

    /** Stays in the handler to be killed there. It ends by itself only if the check has died. */
    private static void hang() {
        System.out.println("hanging");
        long start = System.nanoTime();
        while (System.nanoTime() - start < 3 * PATIENCE.toNanos()) {
            LockSupport.parkNanos(PATIENCE.toNanos());
        }
        Runtime.getRuntime().halt(1);
    }
}
