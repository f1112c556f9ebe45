package io.pigeonhole.chronicle;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.testkit.TestMessage;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;

class TestMessageViewsTest {
    private final BytesViews views = new BytesViews();

    @Test
    void theViewsWorkOnATestMessageAndItsReply() {
        Message reply = TestMessage.of(0, 16, claim -> write(claim, "ping"))
                .call((request, claim) -> write(claim, views.of(request).readUtf8() + " pong"));
        assertEquals("ping pong", views.of(reply).readUtf8());
    }

    private void write(Claim claim, String text) {
        Bytes<?> bytes = views.of(claim);
        bytes.writeUtf8(text);
        claim.commit((int) bytes.writePosition());
    }
}
