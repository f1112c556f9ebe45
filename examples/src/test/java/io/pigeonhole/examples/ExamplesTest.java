package io.pigeonhole.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    private static final List<String> NO_FLAG = List.of();

    @TempDir
    Path mailboxes;

    @Test
    void hello() {
        assertEquals(List.of("greeter says: Hello, big world!"), run(NO_FLAG, Hello.class, "big", "world"));
    }

    @Test
    void theOrderGatewayFillsEachOrderOnceThoughItsEngineIsKilled() {
        assertEquals(
                List.of(
                        "gateway: killed the engine in order 500, exit code 137",
                        "engine: order 500 is already in the ledger",
                        "gateway: dropped a second reply to order 500",
                        "gateway: bought 10000 shares for 25000000 cents",
                        "ledger: 1000 fills for 1000 orders"),
                run(List.of("--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED"), OrderGateway.class));
    }

    @Test
    void theTraderLearnsWhichFailedOrdersMayHaveRun() {
        assertEquals(
                List.of(
                        "trader: order 0: TIMED_OUT, did not run",
                        "trader: order 1001: HANDLER_THREW, may have run",
                        "engine: sold 10000 shares, and now crashes",
                        "trader: order 9999: RESPONDER_DIED, may have run",
                        "trader: bought 10000 shares"),
                run(List.of("--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED"), OrderCalls.class));
    }

    @Test
    void eachSubscriberOfTheMarketDataGetsWhatItAskedFor() {
        List<String> lines = run(NO_FLAG, MarketData.class).stream().sorted().toList();
        assertEquals(
                List.of(
                        "fast: recorded all 300000 quotes",
                        "late: EURUSD is at 11097",
                        "late: GBPUSD is at 12098",
                        "late: USDJPY is at 13099"),
                lines.subList(0, 4));
        String counts = lines.get(4).replaceAll("slow: showed (\\d+) quotes and missed (\\d+)", "$1 $2");
        assertEquals(
                300_000,
                Arrays.stream(counts.split(" ")).mapToLong(Long::parseLong).sum());
    }

    @Test
    void theQuoteFeedDeliversEveryQuote() {
        List<String> lines = run(List.of("--add-opens", "java.base/java.lang.reflect=ALL-UNNAMED"), QuoteFeed.class);
        assertEquals(
                List.of(
                        "EURUSD: 30000 quotes from 11000 to 11099",
                        "GBPUSD: 30000 quotes from 12000 to 12099",
                        "USDCHF: 30000 quotes from 13000 to 13099"),
                lines.stream().filter(line -> line.contains(" quotes ")).toList()); // Chronicle prints warnings
    }

    @Test
    void theSidecarWritesEachThreadsLinesWholeAndInOrder(@TempDir Path logs) throws IOException {
        Path file = logs.resolve("app.log");
        assertEquals(List.of("the sidecar wrote 50000 lines from 200 threads"), run(NO_FLAG, LogSidecar.class, file));
        Map<String, Integer> counts = new HashMap<>();
        for (String line : Files.readAllLines(file)) {
            String thread = line.substring(0, line.indexOf(' '));
            assertEquals(thread + " step " + (counts.merge(thread, 1, Integer::sum) - 1), line);
        }
        assertEquals(Collections.nCopies(200, 250), List.copyOf(counts.values()));
    }

    @Test
    void oneSelectorServesAllThreeSources() {
        assertEquals(
                List.of(
                        "orders: order 1",
                        "orders: order 2",
                        "orders: order 3",
                        "quotes: quote 1",
                        "quotes: quote 2",
                        "quotes: quote 3",
                        "socket: ping 1",
                        "socket: ping 2",
                        "socket: ping 3"),
                run(NO_FLAG, OneSelector.class).stream().sorted().toList());
    }

    @Test
    void theLedgersSuccessorGetsItsBalancesBackFromTheJournal() {
        List<String> flags = List.of(
                "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED");
        assertEquals(
                List.of(
                        "ledger: crashes in payment 5000",
                        "successor: replayed 5000 payments",
                        "successor: {bakery=25005000, grocer=25000000}",
                        "audit: the journal holds 10000 payments"),
                run(flags, Replay.class).stream()
                        .filter(line -> !line.startsWith("WARNING:") && !line.isEmpty()) // from JDK 24, of Chronicle
                        .toList());
    }

    @Test
    void everyOrderCrossesTheBridgeThoughAnEndIsKilled() {
        assertEquals(
                List.of(
                        "killed the sending end",
                        "engine: received 10000 orders from gateway, in order",
                        "gateway: the last order is in the far mailbox"),
                run(List.of("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"), TwoHosts.class));
    }

    @Test
    void theLauncherListsTheExamplesWhenGivenNoneOrAWrongName() {
        try (Child none = Child.start(new ProcessBuilder("../bin/example"));
                Child wrong = Child.start(new ProcessBuilder("../bin/example", "Stage"))) {
            List<String> usage = new ArrayList<>(none.awaitSuccess());
            assertTrue(usage.containsAll(
                    List.of("  Hello", "  LogSidecar", "  OneSelector", "  OrderGateway", "  QuoteFeed")));
            assertEquals(2, wrong.awaitExit());
            usage.add(0, "example: there is none called \"Stage\"");
            assertEquals(usage, wrong.lines());
        }
    }

    /** The output ends only when every process that shares it has, so this also shows that none is left. */
    private List<String> run(List<String> flags, Class<?> example, Object... args) {
        ProcessBuilder builder = new ProcessBuilder(Child.javaCommand(flags, example, args));
        builder.environment().put("PIGEONHOLE_DIR", mailboxes.toString());
        try (Child child = Child.start(builder)) {
            List<String> lines = child.awaitSuccess();
            assertArrayEquals(new String[0], mailboxes.toFile().list(), "it cleans up");
            return lines;
        }
    }
}
