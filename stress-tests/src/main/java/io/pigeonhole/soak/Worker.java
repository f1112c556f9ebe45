package io.pigeonhole.soak;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * One process of the soak. It writes a byte when it is ready, reads its role, and works until its input ends. It uses
 * no lambda, since a JVM's first would slow each of a thousand starts.
 */
final class Worker implements MessageHandler {
    /** The role after the senders'. */
    static final int RECEIVER = Ledger.SENDERS;

    /** Longer than the backstop's period, so a receiver that waited this long in vain has had everything. */
    private static final Duration WAIT = Duration.ofMillis(250);

    private final Ledger ledger;
    private final Payload payload = new Payload();
    private final Orders orders;

    private Worker(Ledger ledger, Orders orders) {
        this.orders = orders;
        this.ledger = ledger;
    }

    public static void main(String[] args) throws IOException {
        Ledger ledger = new Ledger(Path.of(args[1]));
        try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
            Orders orders = Orders.await();
            Worker worker = new Worker(ledger, orders);
            if (orders.role == RECEIVER) {
                worker.receive(mailbox);
            } else {
                worker.send(mailbox, orders.role, orders.life, new SplittableRandom(orders.seed));
            }
        } catch (EOFException expected) {
            // a standby that was never needed
        }
    }

    @Override
    public void onMessage(Message message) {
        message.getBytes(0, payload.bytes, 0, Math.min(message.length(), Payload.MAX_BYTES));
        ledger.record(message.senderName().charAt(0) - '0', payload, message.length(), message.mayBeRepeat());
    }

    private void receive(Mailbox mailbox) {
        try (Receiver receiver = mailbox.receiver()) {
            boolean last;
            do {
                last = orders.isFinishing();
            } while (receiver.receive(this, WAIT) > 0 || !last);
        }
    }

    private void send(Mailbox mailbox, int role, int life, SplittableRandom random) {
        try (Sender sender = mailbox.sender(Integer.toString(role))) {
            long sent = 0;
            while (!orders.isFinishing()) {
                if (!ledger.isFlowing()) {
                    LockSupport.parkNanos(1_000_000);
                } else if (sendSomehow(sender, payload.write(life, sent, random), random)) {
                    ledger.setSent(life, ++sent);
                }
            }
        }
    }

    /** By a copy, by a claim that is committed short, or not at all, after a claim that is aborted. */
    private boolean sendSomehow(Sender sender, int length, SplittableRandom random) {
        if (random.nextInt(4) == 0) {
            try (Claim claim = sender.tryClaim(0, length + random.nextInt(128))) {
                if (claim != null) {
                    claim.putBytes(0, payload.bytes, 0, length);
                    return random.nextInt(8) != 0 && claim.commit(length) > 0;
                }
            }
        }
        try {
            return sender.send(0, payload.bytes, 0, length, WAIT) > 0;
        } catch (MailboxTimeoutException e) {
            return false;
        }
    }
}
