package io.pigeonhole.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.Message;
import io.pigeonhole.testing.Await;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A small service, with one caller. */
abstract class ServiceFixture {
    static final int MAX = 700;

    static final CallHandler ECHO = (request, reply) -> {
        byte[] bytes = request.toByteArray();
        reply.putBytes(0, bytes, 0, bytes.length).commit(bytes.length);
    };

    @TempDir
    Path temp;

    Path path;
    Service service;
    Caller caller;

    @BeforeEach
    void open() {
        path = temp.resolve("prices");
        service = Service.open(path, ServiceOptions.defaults().withCallers(3).withMaxMessageBytes(MAX));
        caller = service.caller();
    }

    @AfterEach
    void close() {
        service.close();
    }

    static void start(Caller caller, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        caller.start(0, bytes, 0, bytes.length);
    }

    static String replyOf(Caller caller) {
        return text(caller.awaitReply(Await.PATIENCE));
    }

    static String text(Message message) {
        return new String(message.toByteArray(), UTF_8);
    }

    static void assertFails(Reason reason, boolean mayHaveRun, Executable call, String... words) {
        CallFailedException e = assertSays(CallFailedException.class, call, words);
        assertEquals(reason + " " + mayHaveRun, e.reason() + " " + e.mayHaveRun(), e.getMessage());
    }

    static <T extends Throwable> T assertSays(Class<T> type, Executable call, String... words) {
        T thrown = assertThrows(type, call);
        for (String word : words) {
            assertTrue(thrown.getMessage().contains(word), thrown.getMessage());
        }
        return thrown;
    }
}
