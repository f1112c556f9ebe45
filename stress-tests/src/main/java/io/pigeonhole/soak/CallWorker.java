package io.pigeonhole.soak;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.Message;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.CallHandler;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.soak.CallLedger.Count;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * One process of a soak of calls. A request is its call's id in every word, a reply is the id's complement, and the id
 * decides the length of each. It also decides which calls the responder keeps, delays, fails or never answers.
 */
final class CallWorker {
    static final int MAX_WORDS = 32;

    private static final Duration WAIT = Duration.ofMillis(250);
    private static final int MAX_SHORT_TIMEOUT_NANOS = 30_000;
    private static final int MAX_DELAY_SPINS = 400;
    private static final int KEEP_POLLS = 50;
    private static final int FIRST_UNANSWERED = 4096;

    private final CallLedger ledger;
    private final Orders orders;
    private final SplittableRandom random;

    private CallWorker(CallLedger ledger, Orders orders) {
        this.ledger = ledger;
        this.orders = orders;
        this.random = new SplittableRandom(orders.seed);
    }

    public static void main(String[] args) throws IOException {
        CallLedger ledger = new CallLedger(Path.of(args[1]));
        try (Service service = Service.open(Path.of(args[0]))) {
            CallWorker worker = new CallWorker(ledger, Orders.await());
            if (worker.orders.role == Worker.RECEIVER) {
                try (Responder responder = service.responder()) {
                    worker.new Answers(responder).serve();
                }
            } else {
                try (Caller caller = service.caller()) {
                    worker.callOften(caller);
                }
            }
        } catch (EOFException expected) {
            // a standby that was never needed
        }
    }

    private void callOften(Caller caller) {
        while (!orders.isFinishing()) {
            if (ledger.isFlowing()) {
                call(caller, ledger.nextCall(orders.role));
            } else {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private void call(Caller caller, long number) {
        long id = number * CallLedger.CALLERS + orders.role;
        write(caller.claim(0, random.nextInt(wordsOf(id), MAX_WORDS + 1) * Long.BYTES), id);
        try {
            check(
                    caller.awaitReply(
                            random.nextInt(16) == 0 ? Duration.ofNanos(random.nextInt(MAX_SHORT_TIMEOUT_NANOS)) : WAIT),
                    ~id);
        } catch (CallFailedException e) {
            if (e.reason() == Reason.OTHER
                    || (e.reason() == Reason.HANDLER_THREW && !e.problem().endsWith(" " + id))) {
                ledger.count(Count.WRONG);
            } else if (!e.mayHaveRun()) {
                ledger.denied(orders.role, number);
            } else if (e.reason() != Reason.HANDLER_THREW) {
                ledger.count(Count.IN_DOUBT);
            }
        }
    }

    private static void write(Claim claim, long word) {
        int words = wordsOf(word);
        for (int i = 0; i < words; i++) {
            claim.putLong(i * Long.BYTES, word);
        }
        claim.commit(words * Long.BYTES);
    }

    private boolean check(Message message, long word) {
        boolean whole = message.length() == wordsOf(word) * Long.BYTES;
        for (int at = 0; whole && at < message.length(); at += Long.BYTES) {
            whole = message.getLong(at) == word;
        }
        if (!whole) {
            ledger.count(Count.WRONG);
        }
        return whole;
    }

    /**
     * These calls end in doubt, which a short timeout seldom does when the processes share a CPU. Each costs its caller a
     * whole wait, so they grow ever rarer.
     */
    private static boolean isNeverAnswered(long id) {
        long number = id / CallLedger.CALLERS;
        return number >= FIRST_UNANSWERED && Long.bitCount(number) == 1;
    }

    private static int wordsOf(long word) {
        return 1 + (int) ((word * 0x9E3779B97F4A7C15L) >>> 40) % MAX_WORDS;
    }

    /** The responder, which keeps one call at a time. */
    private final class Answers implements CallHandler {
        private final Responder responder;
        private long ticket;
        private long keptId;
        private int pollsLeft;

        Answers(Responder responder) {
            this.responder = responder;
        }

        void serve() {
            while (!orders.isFinishing()) {
                if (pollsLeft == 0) {
                    responder.receive(this, WAIT);
                } else {
                    responder.poll(this);
                    Claim reply = --pollsLeft == 0 ? responder.claimReply(ticket) : null;
                    if (reply != null) {
                        write(reply, ~keptId);
                    }
                }
            }
        }

        @Override
        public void onCall(Message request, Claim reply) {
            long id = request.getLong(0);
            ledger.ran((int) (id % CallLedger.CALLERS), id / CallLedger.CALLERS);
            for (int spins = id % 17 == 0 ? random.nextInt(MAX_DELAY_SPINS) : 0; spins > 0; spins--) {
                Thread.onSpinWait();
            }
            if (!check(request, id) || id % 1009 == 0) {
                throw new IllegalStateException("refused " + id);
            } else if (isNeverAnswered(id)) {
                responder.keep();
            } else if (id % 31 == 0 && pollsLeft == 0) {
                ticket = responder.keep();
                keptId = id;
                pollsLeft = 1 + random.nextInt(KEEP_POLLS);
            } else {
                write(reply, ~id);
            }
        }
    }
}
