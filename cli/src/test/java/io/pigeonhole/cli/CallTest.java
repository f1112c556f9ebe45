package io.pigeonhole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CallTest extends CommandFixture {
    @Test
    void eachLineIsACallUntilOneFails() {
        try (Service service = open()) {
            Result lines = answer(service, "printf 'a\\nb\\nbad\\nc\\n' | \"$@\"", "call", "prices", "--tag", 7);
            assertEquals("7A\n7B\n", lines.says(1, "no such price", "may have run", "line 3").out);
            Result whole = answer(service, "printf 'a\\nb' | \"$@\"", "call", "prices", "--file", "-");
            assertEquals("0A\nB", whole.succeeds().out);
        }
    }

    @Test
    void aCallThatCannotBeMadeSaysWhy() {
        pigeonhole("call", "prices").says(5, "no service");
        open().close();
        shell("echo a | \"$@\"", "call", "prices", "--timeout", "10ms").says(3, "no responder", "did not run");
        shell("echo 123456789 | \"$@\"", "call", "prices").says(1, "line 1", "limit of 8 bytes");
    }

    @Test
    void listStatAndRmKnowServices() throws IOException {
        leave("gateway");
        try (Service service = open()) {
            service.caller().start(0, new byte[1], 0, 1);
            List<String> rows = pigeonhole("list").succeeds().rows();
            assertEquals(
                    List.of("", "SERVICE RESPONDER CALLERS CELLS OUTSTANDING CALLS", "prices absent 1 1/32 1 0"),
                    rows.subList(2, rows.size()));
            assertContains(pigeonhole("stat", "prices").succeeds().out, "responder  absent", "alive   waiting");
            JsonNode json = pigeonhole("list", "--json").json().get(0).get(1);
            assertEquals(
                    "service waiting",
                    json.get("kind").asText() + " " + json.at("/cells/0/call").asText());
            pigeonhole("rm", "prices").says(4, "in use");
        }
        pigeonhole("rm", "prices", "orders").succeeds();
        assertNoFiles();
    }

    private Service open() {
        return Service.open(boxes.resolve("prices"), ServiceOptions.defaults().withMaxMessageBytes(8));
    }

    private Result answer(Service service, String script, Object... args) {
        try (Responder responder = service.responder()) {
            CompletableFuture<Result> result = CompletableFuture.supplyAsync(() -> shell(script, args));
            while (!result.isDone()) {
                responder.receive(CallTest::shout, Duration.ofMillis(10));
            }
            return result.join();
        }
    }

    private static void shout(Message request, Claim reply) {
        String text = new String(request.toByteArray(), UTF_8);
        if (text.equals("bad")) {
            throw new IllegalArgumentException("no such price");
        }
        byte[] bytes = (request.tag() + text.toUpperCase(Locale.ROOT)).getBytes(UTF_8);
        reply.putBytes(0, bytes, 0, bytes.length).commit(bytes.length);
    }
}
