package io.pigeonhole.agrona;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Message;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import io.pigeonhole.testkit.TestMessage;
import java.nio.file.Path;
import org.agrona.ExpandableArrayBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(InJvmWithFlag.class)
class CallViewsTest {
    @Test
    void callsTakeAgronasBuffersAndAnOverrunNamesTheOption(@TempDir Path directory) {
        BufferViews views = new BufferViews();
        ExpandableArrayBuffer source = new ExpandableArrayBuffer();
        try (Service service = Service.open(directory, ServiceOptions.defaults().withMaxMessageBytes(100))) {
            Caller caller = service.caller();
            Responder responder = service.responder();
            caller.start(0, source, 3, source.putStringAscii(3, "ping"));
            responder.poll((request, reply) -> {
                assertEquals(0, views.of(reply).addressOffset() % 64);
                reply.commit(views.of(reply).putStringAscii(0, views.of(request).getStringAscii(0) + " pong"));
            });
            assertEquals("ping pong", views.of(caller.tryReply()).getStringAscii(0));

            caller.start(0, source, 0, 0);
            responder.poll((request, reply) -> views.of(reply).putLong(93, 0));
            String error =
                    assertThrows(CallFailedException.class, caller::tryReply).getMessage();
            assertTrue(error.contains("at most 100 bytes") && error.contains("withMaxMessageBytes"), error);
        }
    }

    @Test
    void theViewsWorkOnATestMessage(@TempDir Path unused) {
        BufferViews views = new BufferViews();
        Message reply = TestMessage.of(
                        0, 8, claim -> claim.commit(views.of(claim).putStringAscii(0, "ping")))
                .call((request, claim) -> {
                    assertEquals(0, views.of(request).addressOffset() % 64);
                    claim.commit(
                            views.of(claim).putStringAscii(0, views.of(request).getStringAscii(0) + " pong"));
                });
        assertEquals("ping pong", views.of(reply).getStringAscii(0));
    }
}
