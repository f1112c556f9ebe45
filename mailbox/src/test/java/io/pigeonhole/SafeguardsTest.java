package io.pigeonhole;

import static io.pigeonhole.layout.Signals.ALL_SLOTS;
import static io.pigeonhole.layout.Signals.MAY_SLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.protocol.SlotRecovery;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Safeguards that stand in for each other, so that a test of delivery alone would not miss one. */
class SafeguardsTest extends MailboxFixture {
    private MailboxFiles files;
    private Selector selector;

    @BeforeEach
    void openFiles() throws IOException {
        files = new MailboxDirectory(box).open(SMALL.stated);
        selector = Selector.open();
    }

    @AfterEach
    void closeFiles() throws IOException {
        selector.close();
        files.locks.close();
    }

    @Test
    void theBitIsRaisedOnlyAfterTheFrame() {
        Sender sender = mailbox.sender();
        lowerAllBits();
        Claim claim = sender.tryClaim(0, 0);
        assertFalse(isAnyBitUp());
        claim.commit(0);
        assertTrue(isAnyBitUp());
    }

    @Test
    void theShortCutForOneLineRaisesTheBit() {
        Sender sender = mailbox.sender();
        Texts.send(sender, "finds room");
        lowerAllBits();
        Texts.send(sender, "has room at hand");
        assertTrue(isAnyBitUp());
    }

    @Test
    void theShortCutForOneLineStopsAtASlotOutOfService() {
        Sender sender = mailbox.sender();
        Texts.send(sender, "finds room");
        files.state(sender.slot()).takeOutOfService();
        assertFails(MailboxException.class, () -> Texts.send(sender, "has room at hand"), "out of service");
    }

    @Test
    void aSuccessorInAFullSlotErasesNoUnreadMessage() throws IOException {
        Sender dead = mailbox.sender();
        int sent = fill(dead);
        SlotRecovery.takeOver(files.loadedRing(dead.slot()), files.state(dead.slot()));
        assertEquals(sent, Texts.drain(mailbox.receiver()).size());
    }

    @Test
    void aNewReceiverFindsAMessageWithNoBitInItsFirstPoll() {
        Texts.send(mailbox.sender(), "unannounced");
        lowerAllBits();
        assertEquals(1, mailbox.receiver().poll(IGNORE));
    }

    @Test
    void theTimedBackstopFindsAMessageWithNoBit() {
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        Texts.send(sender, "unannounced");
        lowerAllBits();
        Await.until("the backstop raises the bit", () -> {
            receiver.prepareSelect(selector);
            return isAnyBitUp();
        });
        assertEquals(List.of("unannounced"), Texts.drain(receiver));
    }

    @Test
    void theFirstSleepAfterTheAnnouncementIsShort() {
        files.signals.getAndSetFlagBits(MAY_SLEEP); // as a dead receiver leaves it
        assertEquals(1, mailbox.receiver().prepareSelect(selector));
    }

    @Test
    void aSenderThatJoinsRaisesItsBit() {
        mailbox.receiver().prepareSelect(selector);
        mailbox.sender();
        assertTrue(isAnyBitUp());
    }

    private void lowerAllBits() {
        files.signals.getAndClearFlagBits(ALL_SLOTS);
    }

    private boolean isAnyBitUp() {
        return (files.signals.flagAcquire() & ALL_SLOTS) != 0;
    }
}
