package io.pigeonhole.crash;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;

/** What a receiver is halted in. It notes each message, and unless it is killed it ends by handling all that is left. */
enum ReceiverScript implements Script {
    /** Includes the clearing that the last receiver left undone. */
    ATTACH(10, "ServerSocketChannelImpl.bind"),
    /** Two senders' messages, with padding for a wrap, a short commit and an abort, and a chunk to clear. */
    HANDLE_AND_CLEAR(25, "Stage.note"),
    COMMIT_BY_HAND(25, "Stage.note"),
    SLEEP_AND_WAKE(8, "SelectorImpl.select"),
    CLOSE(4, "Files.deleteIfExists");

    static final String ATTACHED = "#attached";
    static final String COMMITTED = "#committed";
    static final String CLOSING = "#closing";

    final int minSteps;
    final String telltaleStep;

    ReceiverScript(int minSteps, String telltaleStep) {
        this.minSteps = minSteps;
        this.telltaleStep = telltaleStep;
    }

    @Override
    public void run(Stage stage) {
        MessageHandler handler = message -> stage.note(Delivery.of(message).toNote());
        try (Mailbox mailbox = stage.open()) {
            Receiver[] attached = new Receiver[1];
            if (this == ATTACH) {
                Victim.stepThrough(() -> attached[0] = attach(mailbox, stage));
            }
            Receiver receiver = this == ATTACH ? attached[0] : attach(mailbox, stage);
            switch (this) {
                case ATTACH -> {}
                case HANDLE_AND_CLEAR -> Victim.stepThrough(() -> drain(receiver, handler));
                case COMMIT_BY_HAND -> Victim.stepThrough(() -> commitInBatches(receiver, handler, stage));
                case SLEEP_AND_WAKE -> {
                    drain(receiver, handler);
                    Victim.stepThrough(() -> receiver.receive(handler, Await.PATIENCE.multipliedBy(2)));
                }
                case CLOSE -> {
                    receiver.poll(handler, 2);
                    stage.note(CLOSING);
                    Victim.stepThrough(receiver::close);
                    return;
                }
            }
            drain(receiver, handler);
            receiver.commit();
        }
    }

    private Receiver attach(Mailbox mailbox, Stage stage) {
        ReceiverOptions options = ReceiverOptions.defaults().withSpin(Duration.ZERO);
        Receiver receiver = mailbox.receiver(this == COMMIT_BY_HAND ? options.withManualCommit() : options);
        stage.note(ATTACHED);
        if (this == ATTACH || this == CLOSE) {
            try (Selector selector = Selector.open()) {
                receiver.prepareSelect(selector); // binds the bell
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return receiver;
    }

    private static void commitInBatches(Receiver receiver, MessageHandler handler, Stage stage) {
        while (receiver.poll(handler, 3) > 0) {
            receiver.commit();
            stage.note(COMMITTED);
        }
    }

    static void drain(Receiver receiver, MessageHandler handler) {
        while (receiver.poll(handler) > 0) {
            Thread.onSpinWait();
        }
    }
}
