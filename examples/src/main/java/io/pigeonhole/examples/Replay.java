package io.pigeonhole.examples;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.journal.Recorder;
import io.pigeonhole.journal.RecorderOptions;
import io.pigeonhole.journal.Replayer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * A ledger handles payments behind a recorder, and crashes halfway. Its successor replays the journal into the same
 * handler to get its balances back, and then goes on live.
 */
public final class Replay {
    private static final int PAYMENTS = 10_000;

    private Replay() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Stage stage = new Stage();
        Path journal = stage.path("journal"); // a real one belongs on a disk
        try (Mailbox payments = Mailbox.open(stage.path("payments"))) {
            Sender[] shops = {payments.sender("bakery"), payments.sender("grocer")};
            for (int cents = 1; cents <= PAYMENTS; cents++) {
                try (Claim claim = shops[cents % 2].claim(0, Long.BYTES, Stage.PATIENCE)) {
                    claim.putLong(0, cents).commit(Long.BYTES);
                }
            }
            stage.start(CrashingLedger.class, payments.path(), journal).waitFor();

            Ledger ledger = new Ledger();
            try (Recorder recorder = Recorder.open(journal, payments, RecorderOptions.defaults());
                    Replayer replayer = Replayer.open(journal)) {
                System.out.println("successor: replayed " + replayer.replay(ledger) + " payments");
                while (ledger.payments < PAYMENTS) {
                    check(recorder.receive(ledger, Stage.PATIENCE) > 0, "payments are missing");
                }
            }
            System.out.println("successor: " + ledger.balances);
            check(ledger.balances.equals(Map.of("bakery", 25_005_000L, "grocer", 25_000_000L)), "wrong balances");

            try (Replayer replayer = Replayer.open(journal)) {
                long recorded = replayer.replay(message -> {});
                System.out.println("audit: the journal holds " + recorded + " payments");
                check(recorded == PAYMENTS, "a payment is missing or recorded twice");
            }
        }
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    /** The one handler, live and in the replay. */
    private static final class Ledger implements MessageHandler {
        final Map<String, Long> balances = new TreeMap<>();
        int payments;

        private final long[] positions = new long[32];

        @Override
        public void onMessage(Message payment) {
            // The payment that was in hand at the crash comes from the journal, and then again from the mailbox.
            if (payment.position() > positions[payment.slot()]) {
                positions[payment.slot()] = payment.position();
                balances.merge(payment.senderName(), payment.getLong(0), Long::sum);
                payments++;
            }
        }
    }

    /** The other process. */
    static final class CrashingLedger {
        private CrashingLedger() {}

        public static void main(String[] args) {
            Ledger ledger = new Ledger();
            try (Mailbox payments = Mailbox.open(Path.of(args[0]));
                    Recorder recorder = Recorder.open(Path.of(args[1]), payments, RecorderOptions.defaults())) {
                MessageHandler crashing = payment -> {
                    ledger.onMessage(payment);
                    if (ledger.payments == PAYMENTS / 2) {
                        System.out.println("ledger: crashes in payment " + ledger.payments);
                        Runtime.getRuntime().halt(137);
                    }
                };
                while (true) {
                    check(recorder.receive(crashing, Stage.PATIENCE) > 0, "payments are missing");
                }
            }
        }
    }
}
