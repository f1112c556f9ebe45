package io.pigeonhole.soak;

import static io.pigeonhole.soak.Worker.RECEIVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Plays a schedule of kills and stops. The seed alone decides each choice, and the kills are spread over the traffic. */
final class Supervisor {
    private static final int ROLES = RECEIVER + 1;
    private static final long POLL_NANOS = 200_000;
    private static final long MAX_DELAY_NANOS = MILLISECONDS.toNanos(20);
    private static final long REPORT_NANOS = SECONDS.toNanos(2);

    private interface Condition {
        boolean holds() throws IOException;
    }

    private final Settings settings;
    private final Gauges ledger;
    private final Crew crew;
    private final SplittableRandom random;
    private final int[] lifeOf = new int[ROLES];
    private final long start = System.nanoTime();
    private long reportAt = start + REPORT_NANOS;
    private int lives;
    private int kills;
    private int receiversKilled;
    private int stops;

    Supervisor(Settings settings, Gauges ledger, Crew crew) {
        this.settings = settings;
        this.ledger = ledger;
        this.crew = crew;
        this.random = new SplittableRandom(settings.seed());
    }

    static int livesNeeded(Settings settings) {
        return ROLES + settings.kills();
    }

    void run() throws IOException, InterruptedException {
        for (int role = 0; role < ROLES; role++) {
            awaitStandby();
            assign(role);
        }
        int victim = RECEIVER;
        while (kills < settings.kills()) {
            awaitStandby();
            if (random.nextInt(8) == 0) {
                // The last victim's successor, which may still be joining or recovering.
                LockSupport.parkNanos(random.nextLong(MAX_DELAY_NANOS));
            } else {
                if (random.nextInt(4) == 0) {
                    stopAndResume(anyRole());
                }
                victim = anyRole();
                awaitProgress((long) ((kills + random.nextDouble()) / settings.kills() * settings.messages()));
                awaitActivity(victim);
            }
            crew.kill(victim);
            kills++;
            receiversKilled += victim == RECEIVER ? 1 : 0;
            assign(victim);
        }
        awaitProgress(settings.messages());
        for (int role = 0; role < ROLES; role++) {
            crew.finish(role); // the receiver last
        }
    }

    int receiversKilled() {
        return receiversKilled;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%d s: %,d kills (%,d of receivers), %,d stops",
                (System.nanoTime() - start) / SECONDS.toNanos(1),
                kills,
                receiversKilled,
                stops);
    }

    private int anyRole() {
        return random.nextInt(3) == 0 ? RECEIVER : random.nextInt(Ledger.SENDERS);
    }

    private void assign(int role) throws IOException {
        lifeOf[role] = lives++;
        crew.assign(role, lifeOf[role], random.nextLong());
    }

    private void stopAndResume(int role) throws IOException {
        awaitActivity(role);
        crew.signal(role, "STOP");
        LockSupport.parkNanos(random.nextLong(MAX_DELAY_NANOS));
        if (!ledger.holdsOthersUp(role)) {
            awaitActivity((role + 1) % Ledger.SENDERS);
            awaitActivity(RECEIVER);
        }
        crew.signal(role, "CONT");
        stops++;
    }

    /** Traffic pauses meanwhile, which leaves the processors to the JVMs that are starting and lets the receiver sleep. */
    private void awaitStandby() throws IOException {
        ledger.setFlowing(crew.hasStandby());
        await("a standby", crew::hasStandby);
        ledger.setFlowing(true);
    }

    private void awaitProgress(long messages) throws IOException {
        while (ledger.progress() < messages) {
            awaitActivity(RECEIVER);
        }
    }

    private void awaitActivity(int role) throws IOException {
        long before = activity(role);
        await(role == RECEIVER ? "a message to be handled" : "a message to be sent", () -> activity(role) != before);
    }

    private long activity(int role) {
        return role == RECEIVER ? ledger.progress() : ledger.activity(role, lifeOf[role]);
    }

    private void await(String what, Condition condition) throws IOException {
        long since = System.nanoTime();
        while (!condition.holds()) {
            crew.checkAlive();
            long now = System.nanoTime();
            if (now - since > SECONDS.toNanos(Crew.PATIENCE_SECONDS)) {
                throw new IllegalStateException("waited " + Crew.PATIENCE_SECONDS + " s for " + what);
            }
            if (now - reportAt >= 0) {
                reportAt = now + REPORT_NANOS;
                System.out.printf(Locale.ROOT, "%s, %,d messages%n", this, ledger.progress());
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
