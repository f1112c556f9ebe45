package io.pigeonhole.bench.transport;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.call.CallHandler;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A service, as both links of a round trip: requests go out, and replies come back. */
final class PigeonholeCalls implements Transport {
    private static final Check.Words<Message> WORDS = Message::getLong;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Keeps the silent callers reachable for the life of the process. */
    private static final List<Caller> SILENT = new ArrayList<>();

    private final int silentCallers;
    private final boolean sleeps;
    private @Nullable Caller caller;
    private @Nullable Claim reply;

    PigeonholeCalls(int silentCallers, boolean sleeps) {
        this.silentCallers = silentCallers;
        this.sleeps = sleeps;
    }

    @Override
    public List<Outlet> outlets(Link link) {
        if (link.isReply()) {
            return List.of(payload -> {
                Objects.requireNonNull(reply)
                        .putBytes(0, payload.buffer, 0, payload.length)
                        .commit(payload.length);
                return true;
            });
        }
        Service service = open(link);
        Caller calling = service.caller();
        caller = calling;
        for (int i = 0; i < silentCallers; i++) {
            SILENT.add(service.caller());
        }
        return List.of(payload -> {
            calling.start(0, payload.buffer, 0, payload.length);
            return true;
        });
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        if (link.isReply()) {
            Caller calling = Objects.requireNonNull(caller);
            return () -> {
                Message message = calling.awaitReply(PATIENCE);
                check.message(WORDS, message, 0, message.length());
                return 1;
            };
        }
        Responder responder = open(link).responder();
        CallHandler handler = (request, claim) -> {
            if (reply != claim) { // a collector's barrier costs more than the test
                reply = claim;
            }
            check.message(WORDS, request, 0, request.length());
        };
        return sleeps ? () -> responder.receive(handler, PATIENCE) : () -> responder.poll(handler);
    }

    private Service open(Link link) {
        ServiceOptions defaults = ServiceOptions.defaults();
        return Service.open(
                link.site().directory.resolve("service"),
                defaults.withMaxMessageBytes(Math.max(defaults.maxMessageBytes(), link.bytes()))
                        .withSpin(sleeps ? Duration.ZERO : PATIENCE));
    }
}
