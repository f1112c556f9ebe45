package io.pigeonhole;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Proxy;
import java.util.List;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;

/** An {@code Error} from the user's own buffer costs its message, and nothing else. */
class FailingSourceTest extends MailboxFixture {
    private static final DirectBuffer FAILING = (DirectBuffer) Proxy.newProxyInstance(
            DirectBuffer.class.getClassLoader(), new Class<?>[] {DirectBuffer.class}, (proxy, method, arguments) -> {
                if (method.getName().equals("capacity")) {
                    return 100;
                }
                throw new InternalError("the source failed");
            });

    @Test
    void theSenderGoesOn() {
        Sender sender = mailbox.sender();
        assertFails(InternalError.class, () -> sender.trySend(0, FAILING, 0, 100), "the source failed");
        Texts.send(sender, "after");
        assertEquals(List.of("after"), Texts.receive(mailbox.receiver(), 1));
    }

    @Test
    void theBatchStaysOpen() {
        Sender sender = mailbox.sender();
        try (Batch batch = sender.batch(3, 200, PATIENCE)) {
            batch.add(0, Texts.bytes("first"), 0, 5);
            assertFails(InternalError.class, () -> batch.add(0, FAILING, 0, 100), "the source failed");
            batch.add(0, Texts.bytes("third"), 0, 5);
            batch.commit();
        }
        Texts.send(sender, "after");
        assertEquals(List.of("first", "third", "after"), Texts.receive(mailbox.receiver(), 3));
    }
}
