package io.pigeonhole.crash;

import static io.pigeonhole.crash.Letters.ONE_LINE;
import static io.pigeonhole.crash.Letters.THREE_LINES;

import io.pigeonhole.Batch;
import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Sender;

/** What a sender is halted in. Each script sends two messages, which go on from those left under its name. */
enum SenderScript implements Script {
    JOIN_A_NEW_SLOT(0, 12),
    JOIN_BEHIND_A_BACKLOG(3, 10),
    JOIN_AFTER_A_DEATH(3, 18),
    SEND(0, 7),
    /** Two lines are left before the wrap. */
    WRAP(62, 8),
    COMMIT_SHORT(0, 7),
    ABORT(0, 7),
    /** Both messages go in one batch, one in place and one copied. */
    BATCH(0, 10),
    ABORT_A_BATCH(0, 12),
    WAKE_A_SLEEPER(0, 10),
    CLOSE(0, 4);

    static final String NAME = "victim";
    static final String JOINED = "joined";
    static final String SENT = "sent";
    static final String CLOSING = "closing";
    static final int MESSAGES = 2;

    /** How many messages of one line an earlier sender of this name has sent. */
    final int earlier;

    final int minSteps;

    SenderScript(int earlier, int minSteps) {
        this.earlier = earlier;
        this.minSteps = minSteps;
    }

    @Override
    public void run(Stage stage) {
        try (Mailbox mailbox = stage.open()) {
            if (this == JOIN_A_NEW_SLOT || this == JOIN_BEHIND_A_BACKLOG || this == JOIN_AFTER_A_DEATH) {
                Sender[] joined = new Sender[1];
                Victim.stepThrough(() -> joined[0] = join(mailbox, stage));
                send(joined[0], stage);
            } else if (this == CLOSE) {
                Sender sender = join(mailbox, stage);
                send(sender, stage);
                stage.note(CLOSING);
                Victim.stepThrough(sender::close);
            } else {
                Sender sender = join(mailbox, stage);
                Victim.stepThrough(() -> send(sender, stage));
            }
        }
    }

    private static Sender join(Mailbox mailbox, Stage stage) {
        Sender sender = mailbox.sender(NAME);
        stage.note(JOINED);
        return sender;
    }

    private void send(Sender sender, Stage stage) {
        if (this == BATCH || this == ABORT_A_BATCH) {
            try (Batch batch = sender.tryBatch(MESSAGES, 3 * THREE_LINES)) {
                batch.claim(earlier, 2 * THREE_LINES)
                        .putBytes(0, Letters.payload(earlier, ONE_LINE), 0, ONE_LINE)
                        .commit(ONE_LINE);
                batch.add(earlier + 1, Letters.payload(earlier + 1, THREE_LINES), 0, THREE_LINES);
                if (this == BATCH) {
                    batch.commit();
                    stage.note(SENT);
                    stage.note(SENT);
                    return;
                }
            }
        }
        if (this == COMMIT_SHORT || this == ABORT) {
            try (Claim claim = sender.tryClaim(earlier, 2 * THREE_LINES)) {
                claim.putBytes(0, Letters.payload(earlier, 2 * THREE_LINES), 0, 2 * THREE_LINES);
                if (this == COMMIT_SHORT) {
                    claim.putBytes(0, Letters.payload(earlier, ONE_LINE), 0, ONE_LINE)
                            .commit(ONE_LINE);
                }
            }
        }
        if (this != COMMIT_SHORT) {
            Letters.send(sender, earlier, THREE_LINES);
        }
        stage.note(SENT);
        Letters.send(sender, earlier + 1, ONE_LINE);
        stage.note(SENT);
    }
}
