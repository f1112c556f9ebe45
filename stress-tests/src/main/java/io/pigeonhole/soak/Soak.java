package io.pigeonhole.soak;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The {@code bin/soak} command. It exits with 0 if all was well, 1 if anything was wrong and 2 for bad arguments. */
public final class Soak {
    private static final MailboxOptions OPTIONS =
            MailboxOptions.defaults().withSenders(Ledger.SENDERS + 1).withSlotBytes(256 << 10);

    private Soak() {}

    public static void main(String[] args) throws InterruptedException {
        System.exit(run(args, ledger -> {}));
    }

    /** A mailbox's soak shows its new ledger to {@code prepare}, before any worker starts. */
    static int run(String[] args, Consumer<Ledger> prepare) throws InterruptedException {
        if (List.of(args).contains("--help") || List.of(args).contains("-h")) {
            System.out.println(Settings.USAGE);
            return 0;
        }
        Settings settings;
        try {
            settings = Settings.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println("soak: " + e.getMessage() + "\n" + Settings.USAGE);
            return 2;
        }
        System.out.println("soak --seed " + settings.seed() + " --kills " + settings.kills()
                + (settings.calls() ? " --calls " : settings.topic() ? " --published " : " --messages ")
                + settings.messages());
        boolean clean = false;
        try {
            clean = settings.calls()
                    ? CallSoak.run(settings)
                    : settings.topic() ? TopicSoak.run(settings) : soak(settings, prepare);
        } catch (IOException | MailboxException e) {
            System.err.println("soak: " + e);
        }
        System.out.println(clean ? "PASSED" : "FAILED");
        return clean ? 0 : 1;
    }

    private static boolean soak(Settings settings, Consumer<Ledger> prepare) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Mailbox.defaultDirectory(), "soak-");
        Path mailbox = directory.resolve("mailbox");
        Path ledgerFile = directory.resolve("ledger");
        Mailbox.open(mailbox, OPTIONS).close();
        Ledger ledger = Ledger.create(ledgerFile, Supervisor.livesNeeded(settings));
        prepare.accept(ledger);
        Crew crew = new Crew(Worker.class, mailbox, ledgerFile);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            crew.close();
            Mailbox.delete(mailbox);
            delete(ledgerFile);
            delete(directory);
        }));

        Supervisor supervisor = new Supervisor(settings, ledger, crew);
        try {
            supervisor.run();
        } catch (IllegalStateException e) {
            System.err.println("soak: " + e.getMessage() + ", after " + supervisor);
            System.err.println("soak: with waiting messages counted as lost: " + ledger.tally());
            return false;
        }
        Tally tally = ledger.tally();
        System.out.println(supervisor + "\n" + tally);
        return tally.isClean(supervisor.receiversKilled());
    }

    static void delete(Path path) {
        try {
            Files.delete(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
