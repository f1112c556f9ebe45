package io.pigeonhole.soak;

import io.pigeonhole.Mailbox;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The soak of a topic: a publisher, and a subscriber of each delivery. No seat is spare. */
final class TopicSoak {
    private static final TopicOptions OPTIONS =
            TopicOptions.defaults().withSubscribers(3).withLatest(TopicWorker.TAGS, TopicWorker.MAX_WORDS * Long.BYTES);

    private TopicSoak() {}

    static boolean run(Settings settings) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Mailbox.defaultDirectory(), "soak-");
        Path topic = directory.resolve("topic");
        Path ledgerFile = directory.resolve("ledger");
        try (Topic created = Topic.open(topic, OPTIONS)) {
            created.subscriber(TopicWorker.optionsOf(TopicLedger.LOSSLESS)); // its cursor stays
        }
        TopicLedger ledger = TopicLedger.create(ledgerFile);
        Crew crew = new Crew(TopicWorker.class, topic, ledgerFile);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            crew.close();
            Topic.delete(topic);
            Soak.delete(ledgerFile);
            Soak.delete(directory);
        }));

        Supervisor supervisor = new Supervisor(settings, ledger, crew);
        try {
            supervisor.run();
        } catch (IllegalStateException e) {
            System.err.println("soak: " + e.getMessage() + ", after " + supervisor + ": " + ledger);
            return false;
        }
        System.out.println(supervisor + "\n" + ledger);
        return ledger.get(TopicLedger.Word.CURSOR) == ledger.progress();
    }
}
