package io.pigeonhole.cli.topic;

import io.pigeonhole.cli.kinds.Kind;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Topics, for {@code list}, {@code stat} and {@code rm}. */
public final class TopicKind implements Kind {
    @Override
    public String noun() {
        return "topic";
    }

    @Override
    public List<String> headings() {
        return List.of("TOPIC", "PUBLISHER", ">SEATS", ">PUBLISHED", ">LAG", ">MISSED", "");
    }

    @Override
    public boolean isAt(Path directory) {
        return Files.isDirectory(directory) && TopicStatus.exists(directory);
    }

    @Override
    public Report look(Path directory) {
        return new TopicReport(TopicStatus.of(directory));
    }

    @Override
    public boolean delete(Path directory) {
        return Topic.delete(directory);
    }
}
