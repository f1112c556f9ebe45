package io.pigeonhole.cli.trial;

import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.mailbox.StatusReport;
import java.time.Duration;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = {
            "Run three sender processes and a receiver, and check every message.",
            "It draws the slots, measures the rate and the round trip, and cleans up. Exit code 1 means a fault."
        },
        footer = "  pigeonhole demo")
public final class DemoCommand implements Runnable {
    private static final int BYTES = 32;
    private static final int[] BACKLOGS = {2_999, 7_999, 12_999};
    private static final Duration PHASE = Duration.ofSeconds(1);

    private final Output out = new Output();

    @Override
    public void run() {
        try (TrialResources resources = new TrialResources()) {
            out.say("Three processes each write into their own slot of one mailbox. Nothing has been read yet:\n");
            Trial trial = new Trial(resources, BACKLOGS.length, BYTES);
            out.lines(new StatusReport(trial.leaveUnread(BACKLOGS)).slotLines());
            out.say("\nNow this process receives. All three stream 32-byte messages, and then one plays ping-pong:\n");
            out.say(trial.stream(PHASE));
            out.say(trial.roundTrip(PHASE));
            out.say(trial.verdict());
        }
    }
}
