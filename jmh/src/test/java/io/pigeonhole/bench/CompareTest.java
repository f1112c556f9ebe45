package io.pigeonhole.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.io.IOException;
import java.net.URISyntaxException;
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
        assertTrue(report.lines().anyMatch(line -> line.matches("\\| 32 B .*(Aeron|Agrona).* to .*")), report);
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

    @Test
    void aSweepRunsEverySetUpAtEachSizeBesideABaseline() throws IOException {
        int status = Compare.execute(
                Scenarios::all,
                "--only=stream,mixed,batches,senders-4",
                "--sizes=100,65536",
                "--peers=aeron,agrona",
                "--against=twin=" + System.getProperty("java.class.path"),
                "--rounds=2",
                "--warm-up=0",
                "--timeout=120",
                "--out=" + out,
                "--dir=" + memory);

        String report = Files.readString(out.resolve("report.md"));
        assertEquals(0, status, report);
        assertTrue(report.contains("Aeron IPC: 3 terms of 2 MiB a publication, a window of 1 MiB"), report);
        assertEquals(
                List.of("100 best peer", "65536 best peer", "100 twin", "65536 twin"),
                Files.readAllLines(out.resolve("ratios.csv")).stream()
                        .skip(1)
                        .map(line -> line.split(",", -1))
                        .map(fields -> fields[2] + " " + fields[3])
                        .toList());
    }

    @Test
    void aBaselineBorrowsNoClassFromThisBuild() throws IOException, URISyntaxException {
        Path mailboxAlone = Path.of(Mailbox.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        failingRun(List.of(scenario("half", Work.STREAM, Peer.PIGEONHOLE)), "--against=half=" + mailboxAlone);

        String logs =
                Files.readString(out.resolve("logs/half-0.log")) + Files.readString(out.resolve("logs/half-1.log"));
        assertTrue(logs.contains("is not in the class path of --against half"), logs);
    }

    private String failingRun(List<Scenario> scenarios, String... options) throws IOException {
        List<String> args = new ArrayList<>(List.of("--rounds=2", "--warm-up=0", "--out=" + out, "--dir=" + memory));
        args.addAll(List.of(options));
        assertEquals(1, Compare.execute(sizes -> scenarios, args.toArray(String[]::new)));
        assertEquals(0, ProcessHandle.current().children().count());
        assertEquals(List.of(), List.of(memory.toFile().list()));
        return Files.readString(out.resolve("report.md"));
    }

    private static Scenario scenario(String name, Work work, Peer... peers) {
        return new Alternation(name, "", Scenarios.lanes(work, 32, 1, peers));
    }
}
