package io.pigeonhole.languages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;

/** The Java side of {@link Peer}. */
final class JavaPeer {
    private static final Duration PATIENCE = Duration.ofMillis(Peer.PATIENCE_MILLIS);
    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

    private final List<String> seen = new ArrayList<>();
    private final Selector selector = Selector.open();
    private String[] words;
    private AutoCloseable directory;
    private AutoCloseable end;

    private JavaPeer() throws IOException {}

    public static void main(String[] args) throws Exception {
        JavaPeer peer = new JavaPeer();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            peer.words = line.split(" ", -1);
            OUT.println("= " + peer.answer());
        }
    }

    private Object answer() throws Exception {
        try {
            return obey();
        } catch (CallFailedException e) {
            return e.reason()
                    + (e.mayHaveRun() ? " may have run" : " did not run")
                    + (e.getMessage().contains("refusé") ? ": refusé" : "");
        } catch (MailboxException e) {
            OUT.println(e);
            return switch (e.reason()) {
                case RECEIVER_ATTACHED, RESPONDER_ATTACHED, PUBLISHER_ATTACHED -> "BUSY";
                case SENDER_NAME_TAKEN, SUBSCRIBER_NAME_TAKEN -> "NAME_TAKEN";
                case NO_FREE_CELL, NO_FREE_SEAT -> "NO_FREE_SLOT";
                default -> e.reason();
            };
        }
    }

    private Object obey() throws Exception {
        switch (words[0]) {
            case "mailbox" -> directory = Mailbox.open(Path.of(words[1]), mailboxOptions());
            case "service" -> directory = Service.open(Path.of(words[1]), serviceOptions());
            case "topic" -> directory = Topic.open(Path.of(words[1]), topicOptions());
            case "sender" ->
                end = words.length > 1 ? mailbox().sender(words[1]) : mailbox().sender();
            case "receiver" ->
                end = number(1) == 0 ? mailbox().receiver() : mailbox().receiver(millis(1));
            case "caller" -> end = service().caller();
            case "responder" ->
                end = number(1) == 0 ? service().responder() : service().responder(millis(1));
            case "publisher" -> end = number(1) == 0 ? topic().publisher() : topic().publisher(millis(1));
            case "subscriber" -> end = topic().subscriber(subscriberOptions());
            case "close" -> directory.close();
            case "stream" -> stream(number(1));
            case "claim" -> fillWithOnes(claim(number(1), number(2)));
            case "start" -> ((Caller) end).start(number(1), pattern(number(2)), 0, number(2));
            case "arm" -> arm();
            default -> {
                return query();
            }
        }
        return "ok";
    }

    private Object query() throws IOException {
        return switch (words[0]) {
            case "sizes" -> sizes();
            case "write" -> write(number(1), pattern(number(2)));
            case "read" -> read(number(1));
            case "poll" -> read(0);
            case "missed" -> ((Subscriber) end).missed();
            case "reply" -> payload(((Caller) end).awaitReply(millis(1)));
            case "rung" -> selector.select(key -> {}, Peer.PATIENCE_MILLIS) > 0 ? "ok" : "silence";
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    private MailboxOptions mailboxOptions() {
        MailboxOptions any = MailboxOptions.defaults();
        return number(2) == 0 ? any : any.withSenders(number(2)).withSlotBytes(number(3));
    }

    private ServiceOptions serviceOptions() {
        ServiceOptions any = ServiceOptions.defaults();
        return number(2) == 0 ? any : any.withCallers(number(2)).withMaxMessageBytes(number(3));
    }

    private TopicOptions topicOptions() {
        TopicOptions any = TopicOptions.defaults();
        TopicOptions sized =
                number(2) == 0 ? any : any.withSubscribers(number(2)).withRingBytes(number(3));
        return number(4) == 0 ? sized : sized.withLatest(number(4), number(5));
    }

    private SubscriberOptions subscriberOptions() {
        SubscriberOptions options = SubscriberOptions.defaults()
                .withDelivery(Delivery.valueOf(words[1].toUpperCase(Locale.ROOT)))
                .withStart(Start.valueOf(words[2].toUpperCase(Locale.ROOT)));
        return words.length > 3 ? options.withName(words[3]) : options;
    }

    private String sizes() {
        if (directory instanceof Mailbox mailbox) {
            return mailbox.options().senders() + " " + mailbox.options().slotBytes();
        }
        if (directory instanceof Service service) {
            return service.options().callers() + " " + service.options().maxMessageBytes();
        }
        TopicOptions sizes = topic().options();
        return sizes.subscribers() + " " + sizes.ringBytes() + " " + sizes.latestTags() + " " + sizes.latestBytes();
    }

    private long write(int tag, byte[] payload) {
        return end instanceof Sender sender
                ? sender.send(tag, payload, 0, payload.length, PATIENCE)
                : ((Publisher) end).publish(tag, payload, 0, payload.length, PATIENCE);
    }

    private Claim claim(int tag, int length) {
        return end instanceof Sender sender
                ? sender.claim(tag, length, PATIENCE)
                : ((Publisher) end).claim(tag, length, PATIENCE);
    }

    private void stream(int count) {
        for (int i = 0; i < count; i++) {
            byte[] payload = pattern(37 * i % 1000);
            if (i % 3 == 0) {
                claim(i, 1000).putBytes(0, payload, 0, payload.length).commit(payload.length);
            } else {
                write(i, payload);
            }
        }
    }

    private static void fillWithOnes(Claim claim) {
        for (int i = 0; i < claim.capacity(); i++) {
            claim.putByte(i, (byte) -1);
        }
    }

    private String read(int count) {
        seen.clear();
        while (handle(seen.size() < count ? PATIENCE : Duration.ZERO) > 0) {
            if (count > 0 && seen.size() >= count) {
                break;
            }
        }
        return String.join(";", seen);
    }

    private int handle(Duration timeout) {
        if (end instanceof Responder responder) {
            return responder.receive(this::onCall, timeout);
        }
        return end instanceof Receiver receiver
                ? receiver.receive(this::onMessage, timeout)
                : ((Subscriber) end).receive(this::onMessage, timeout);
    }

    private void onMessage(Message message) {
        if (message.tag() == Peer.HANG && !message.mayBeRepeat()) {
            OUT.println("= hanging");
            new Semaphore(0).acquireUninterruptibly();
        }
        seen.add(message.senderName() + "@" + message.position() + " tag " + message.tag() + " " + payload(message)
                + (message.mayBeRepeat() ? " repeat" : ""));
    }

    private void onCall(Message request, Claim reply) {
        onMessage(request);
        if (request.tag() == Peer.FAIL) {
            throw new IllegalStateException("refusé");
        }
        int length = request.length() + 1;
        reply.putBytes(0, pattern(length), 0, length).commit(length);
    }

    private void arm() throws IOException {
        do {
            if (end instanceof Caller caller) {
                caller.prepareSelect(selector);
            } else if (end instanceof Responder responder) {
                responder.prepareSelect(selector);
            } else if (end instanceof Receiver receiver) {
                receiver.prepareSelect(selector);
            } else {
                ((Subscriber) end).prepareSelect(selector);
            }
        } while (selector.selectNow(key -> {}) > 0);
    }

    private static String payload(Message message) {
        boolean intact = Arrays.equals(pattern(message.length()), message.toByteArray());
        return "length " + message.length() + (intact ? "" : " damaged");
    }

    private static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (length + 7 * i);
        }
        return bytes;
    }

    private int number(int word) {
        return Integer.parseInt(words[word]);
    }

    private Duration millis(int word) {
        return Duration.ofMillis(number(word));
    }

    private Mailbox mailbox() {
        return (Mailbox) directory;
    }

    private Service service() {
        return (Service) directory;
    }

    private Topic topic() {
        return (Topic) directory;
    }
}
