package io.pigeonhole.cli.topic;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Table;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.topic.SubscriberStatus;
import io.pigeonhole.topic.TopicOptions;
import io.pigeonhole.topic.TopicStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A topic's status as text and as JSON. */
record TopicReport(TopicStatus status) implements Report {
    @Override
    public List<String> lines() {
        TopicOptions options = status.options();
        List<String> lines = new ArrayList<>();
        lines.add("topic      " + Text.escape(status.path().toString())
                + (status.isFromEarlierBoot() ? " (from before a reboot: it will start afresh)" : ""));
        lines.add("publisher  " + publisher() + publisherPid());
        lines.add("published  " + Text.count(status.published(), "message") + ", through a ring of "
                + Quantities.bytes(options.ringBytes()));
        if (options.latestTags() != 0) {
            lines.add("latest     " + Text.count(options.latestTags(), "tag") + " of up to "
                    + Quantities.bytes(options.latestBytes()));
        }
        lines.add("seats      " + status.subscribers().size() + " of " + options.subscribers() + " used");
        if (!status.subscribers().isEmpty()) {
            Table table = new Table(List.of(">SEAT", "SUBSCRIBER", ">PID", "STATE", "DELIVERY", ">LAG", ">MISSED"));
            for (SubscriberStatus each : status.subscribers()) {
                table.add(List.of(
                        each.seat(),
                        Text.name(each.name()),
                        each.pid(),
                        each.isAlive() ? "alive" : "cursor",
                        delivery(each),
                        each.lag(),
                        each.missed()));
            }
            lines.add("");
            lines.addAll(table.lines());
        }
        return lines;
    }

    @Override
    public List<Object> row() {
        List<SubscriberStatus> subscribers = status.subscribers();
        return List.of(
                Text.escape(name()),
                publisher(),
                subscribers.size() + "/" + status.options().subscribers(),
                status.published(),
                subscribers.stream().mapToLong(SubscriberStatus::lag).max().orElse(0),
                subscribers.stream().mapToLong(SubscriberStatus::missed).sum(),
                status.isFromEarlierBoot() ? "from before a reboot" : "");
    }

    @Override
    public void writeJson(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name());
        json.writeStringField("path", status.path().toString());
        json.writeStringField("kind", "topic");
        json.writeNumberField("seats", status.options().subscribers());
        json.writeNumberField("ringBytes", status.options().ringBytes());
        json.writeNumberField("latestTags", status.options().latestTags());
        json.writeNumberField("latestBytes", status.options().latestBytes());
        json.writeBooleanField("fromEarlierBoot", status.isFromEarlierBoot());
        json.writeNumberField("published", status.published());
        json.writeObjectFieldStart("publisher");
        json.writeStringField("state", publisher());
        json.writeNumberField("pid", status.publisherPid());
        json.writeEndObject();
        json.writeArrayFieldStart("subscribers");
        for (SubscriberStatus each : status.subscribers()) {
            json.writeStartObject();
            json.writeNumberField("seat", each.seat());
            json.writeStringField("name", each.name());
            json.writeNumberField("pid", each.pid());
            json.writeBooleanField("alive", each.isAlive());
            json.writeStringField("delivery", delivery(each));
            json.writeNumberField("lag", each.lag());
            json.writeNumberField("missed", each.missed());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private String name() {
        return String.valueOf(status.path().normalize().getFileName());
    }

    private String publisher() {
        return status.hasPublisher() ? "alive" : "absent";
    }

    private String publisherPid() {
        String label = status.hasPublisher() ? " (pid " : " (the last had pid ";
        return status.publisherPid() == 0 ? "" : label + status.publisherPid() + ")";
    }

    private static String delivery(SubscriberStatus subscriber) {
        return subscriber.delivery().name().toLowerCase(Locale.ROOT);
    }
}
