package io.pigeonhole.crash;

import io.pigeonhole.Claim;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;

/** What a publisher is halted in. Each script publishes one message behind those of an earlier publisher. */
enum PublisherScript implements Script {
    TAKE_OVER(2),
    /** The frame does not fit before the wrap, room is reclaimed behind it, and a subscriber is asleep. */
    PUBLISH(21),
    ABORT_AND_COMMIT_SHORT(2),
    CLOSE(2);

    static final String ATTACHED = "attached";
    static final String PUBLISHED = "published";
    static final String CLOSING = "closing";

    final int earlier;

    PublisherScript(int earlier) {
        this.earlier = earlier;
    }

    @Override
    public void run(Stage stage) {
        try (Topic topic = Quotes.open(stage)) {
            Publisher[] publisher = new Publisher[1];
            step(this == TAKE_OVER, () -> publisher[0] = topic.publisher());
            stage.note(ATTACHED);
            step(this == PUBLISH || this == ABORT_AND_COMMIT_SHORT, () -> publish(publisher[0], stage));
            stage.note(CLOSING);
            step(this == CLOSE, publisher[0]::close);
        }
    }

    static void step(boolean counts, Runnable steps) {
        if (counts) {
            Victim.stepThrough(steps);
        } else {
            steps.run();
        }
    }

    private void publish(Publisher publisher, Stage stage) {
        if (this == ABORT_AND_COMMIT_SHORT) {
            byte[] payload = Quotes.payload(earlier + 1, Quotes.MAX_SIZE);
            for (int attempt = 0; attempt < 2; attempt++) {
                try (Claim claim = publisher.tryClaim(Quotes.tag(earlier + 1), payload.length)) {
                    claim.putBytes(0, payload, 0, payload.length);
                    if (attempt == 1) {
                        claim.commit(Quotes.SIZE);
                    }
                }
            }
        } else if (!Quotes.tryPublish(publisher)) {
            throw new AssertionError("the ring is full");
        }
        stage.note(PUBLISHED);
    }
}
