package io.pigeonhole.crash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import java.time.Duration;

/** Numbered calls whose every byte can be checked. A request has two lines, and its reply one. */
final class Calls {
    private static final int REQUEST_BYTES = 104;
    private static final int REPLY_BYTES = 16;

    private Calls() {}

    static Service open(Stage stage, int callers) {
        return Service.open(
                stage.directory().resolve("service"),
                ServiceOptions.defaults()
                        .withCallers(callers)
                        .withMaxMessageBytes(REQUEST_BYTES)
                        .withSpin(Duration.ZERO));
    }

    static void start(Caller caller, int number) {
        caller.start(number, Letters.payload(number, REQUEST_BYTES), 0, REQUEST_BYTES);
    }

    /** Checks a request, and returns its number. */
    static int numberOf(Message request) {
        assertArrayEquals(Letters.payload(request.tag(), REQUEST_BYTES), request.toByteArray());
        return request.tag();
    }

    static void answer(Claim reply, int number) {
        reply.putBytes(0, Letters.payload(number + 100, REPLY_BYTES), 0, REPLY_BYTES)
                .commit(REPLY_BYTES);
    }

    static void checkReply(Message reply, int number) {
        assertArrayEquals(Letters.payload(number + 100, REPLY_BYTES), reply.toByteArray());
    }
}
