package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException.Reason;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ReasonsTest extends MailboxFixture {
    @Test
    void whatIsHeldHasItsReason() {
        mailbox.receiver();
        refusal(Reason.RECEIVER_ATTACHED, "receiver(Duration)", mailbox::receiver);
        for (int slot = 0; slot < SMALL.senders(); slot++) {
            mailbox.sender("sender " + slot);
        }
        refusal(Reason.SENDER_NAME_TAKEN, "another name", () -> mailbox.sender("sender 0"));
        refusal(Reason.NO_FREE_SLOT, "withSenders", mailbox::sender);
    }

    @Test
    void optionsThatDifferComeWithTheStatedOnes() {
        MailboxOptions other = MailboxOptions.defaults().withSenders(7);
        MailboxException e = refusal(Reason.OPTIONS_DIFFER, "withSenders(7)", () -> Mailbox.open(box, other));
        assertEquals(Map.of("senders", "7"), e.details());
    }

    @Test
    void anyOtherErrorIsAllMessage() {
        MailboxException e = assertThrows(MailboxException.class, () -> Mailbox.delete(box));
        assertEquals(Reason.OTHER, e.reason());
        assertEquals(e.getMessage(), e.problem());
        assertEquals(Map.of(), e.details());
    }

    private static MailboxException refusal(Reason reason, String remedy, Executable call) {
        MailboxException e = assertThrows(MailboxException.class, call);
        String message = String.valueOf(e.getMessage());
        assertEquals(reason, e.reason());
        assertTrue(message.startsWith(e.problem() + "; ") && message.contains(remedy), message);
        assertFalse(e.problem().contains(remedy), e.problem());
        return e;
    }
}
