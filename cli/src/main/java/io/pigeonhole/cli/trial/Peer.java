package io.pigeonhole.cli.trial;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** The far process of a {@link Trial}. It takes orders in a mailbox of its own, and answers with numbered payloads. */
public final class Peer implements MessageHandler {
    /** A {@link Payload}. The peer checks it, and answers with one. */
    public static final int DATA = 0;

    /** An order to send this many payloads, and then {@link #DONE}. */
    static final int BURST = 1;

    /** An order to send payloads for this many nanoseconds, and then {@link #DONE}. */
    static final int STREAM = 2;

    /** How many payloads the peer has sent in all. */
    public static final int DONE = 3;

    private static final int BYTES_PER_CLOCK = 64 << 10;

    private final Sender sender;
    private final Payload payload;
    private final int bytes;
    private long sent;
    private long received;

    private Peer(Sender sender, int bytes) {
        this.sender = sender;
        this.payload = new Payload(bytes);
        this.bytes = bytes;
    }

    /** Takes the trial's mailbox, the peer's own, and the payloads' length. */
    public static void main(String[] args) {
        new Thread(Peer::exitWithParent).start();
        Path own = Path.of(args[1]);
        try (Mailbox replies = Mailbox.open(Path.of(args[0]));
                Mailbox orders = Mailbox.open(own);
                Sender sender = replies.sender(String.valueOf(own.getFileName()));
                Receiver receiver = orders.receiver()) {
            Peer peer = new Peer(sender, Integer.parseInt(args[2]));
            while (true) {
                receiver.receive(peer, Quantities.FOREVER);
            }
        } catch (Failure | MailboxException e) {
            Failure.report(e);
        } finally {
            Runtime.getRuntime().halt(Failure.FAILED);
        }
    }

    public static void sendNumber(Sender sender, int tag, long number) {
        ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        sender.send(tag, word.putLong(0, number), 0, Long.BYTES, Quantities.FOREVER);
    }

    @Override
    public void onMessage(Message order) {
        if (order.tag() == DATA) {
            payload.check(order, received++);
            send(1);
            return;
        }
        long amount = order.getLong(0);
        if (order.tag() == BURST) {
            send(amount);
        } else {
            for (long start = System.nanoTime(); System.nanoTime() - start < amount; ) {
                send(Math.max(1, BYTES_PER_CLOCK / bytes));
            }
        }
        sendNumber(sender, DONE, sent);
    }

    private void send(long count) {
        for (long i = 0; i < count; i++) {
            sender.send(DATA, payload.number(sent++), 0, bytes, Quantities.FOREVER);
        }
    }

    /** Standard input ends when the parent does, however it dies. */
    private static void exitWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            Output.note("lost the parent: " + e.getMessage());
        }
        System.exit(0);
    }
}
