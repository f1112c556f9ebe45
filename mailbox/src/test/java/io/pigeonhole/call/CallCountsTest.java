package io.pigeonhole.call;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CallCountsTest extends ServiceFixture {
    @Test
    void aCellCountsTheCallsThatEndWithoutAReply() throws IOException {
        Responder responder = service.responder();
        start(caller, "answered");
        responder.poll(ECHO);
        assertEquals("answered", replyOf(caller));
        assertEquals("1 0", callsAndFailures());

        start(caller, "never taken");
        assertThrows(CallFailedException.class, () -> caller.awaitReply(Duration.ZERO));
        assertEquals("1 1", callsAndFailures());

        start(caller, "thrown");
        responder.poll((request, reply) -> {
            throw new ArithmeticException();
        });
        assertThrows(CallFailedException.class, () -> replyOf(caller));
        assertEquals("2 2", callsAndFailures());
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(path.resolve("cells")));
        assertEquals(2, file.order(ByteOrder.LITTLE_ENDIAN).getLong(4096 + 24));
    }

    @Test
    void aStandbyShowsWhileItWaits() {
        Responder first = service.responder();
        var second = CompletableFuture.supplyAsync(() -> service.responder(Await.PATIENCE));
        Await.until("it stands by", () -> ServiceStatus.of(path).standbys() == 1);
        first.close();
        second.join();
        assertEquals(0, ServiceStatus.of(path).standbys());
    }

    private String callsAndFailures() {
        CellStatus cell = ServiceStatus.of(path).cells().get(0);
        return cell.calls() + " " + cell.failures();
    }
}
