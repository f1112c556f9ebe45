package io.pigeonhole.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareTest {
    @TempDir
    Path out;

    @TempDir
    Path memory;

    @BeforeEach
    void needsTwoCpus() throws IOException {
        assumeTrue(Machine.allowedCpus().size() >= 2, "the comparison pins two processes to a CPU each");
    }

    @Test
    void aBrokenSequenceFailsItsScenarioAndNoOther() throws IOException {
        // The bare line has no queue, so a stream overwrites messages that were never read.
        Scenario lossy = scenario("lossy", Work.STREAM, Peer.BARE_LINE);
        Scenario sound = scenario("rtt", Work.ROUND_TRIP, Peer.PIGEONHOLE, Peer.AERON, Peer.AGRONA_ONE_TO_ONE);

        String report = failingRun(List.of(lossy, sound), "--timeout=120");

        assertTrue(report.contains("FAILED: lossy: a process ended with status 1"), report);
        assertTrue(Files.readString(out.resolve("logs/lossy-1.log")).contains("came in place of"));
        assertTrue(report.lines().anyMatch(line -> line.matches(".*round trip, median.*best ring.*n=2.*")), report);
        assertEquals(1 + 3 * 2, Files.readAllLines(out.resolve("slices.csv")).size());
        assertTrue(Files.readString(out.resolve("latency.svg")).contains(Peer.AERON.label));
    }

    @Test
    void aHangIsReportedAndItsProcessesEnded() throws IOException {
        String report = failingRun(
                List.of(scenario("stuck", Work.STREAM, Peer.PIGEONHOLE)),
                "--timeout=1",
                "-J-XX:+UnlockDiagnosticVMOptions",
                "-J-XX:+PauseAtStartup",
                "-J-XX:PauseAtStartupFile=" + out.resolve("paused"));

        assertTrue(report.contains("FAILED: stuck: it hung"), report);
    }

    private String failingRun(List<Scenario> scenarios, String... options) throws IOException {
        List<String> args = new ArrayList<>(List.of("--rounds=2", "--warm-up=0", "--out=" + out, "--dir=" + memory));
        args.addAll(List.of(options));
        assertEquals(1, Compare.execute(scenarios, args.toArray(String[]::new)));
        assertEquals(0, ProcessHandle.current().children().count());
        assertEquals(List.of(), List.of(memory.toFile().list()));
        return Files.readString(out.resolve("report.md"));
    }

    private static Scenario scenario(String name, Work work, Peer... peers) {
        return new Alternation(name, "", Scenarios.lanes(work, 32, 1, peers));
    }
}
