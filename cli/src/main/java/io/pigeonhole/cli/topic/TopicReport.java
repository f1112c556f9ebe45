package io.pigeonhole.cli.topic;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Table;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.cli.kinds.Trend;
import io.pigeonhole.internal.monitor.Metric;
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
    public List<String> lines(Trend trend) {
        TopicOptions options = status.options();
        List<String> lines = new ArrayList<>();
        lines.add("topic      " + Text.escape(status.path().toString())
                + (status.isFromEarlierBoot() ? " (from before a reboot: it will start afresh)" : ""));
        lines.add("publisher  " + publisher() + publisherPid() + Trend.standbys(status.standbys()));
        lines.add("published  " + Text.count(status.published(), "message") + ", through a ring of "
                + Quantities.bytes(options.ringBytes()));
        lines.add("refusals   " + status.refusals());
        if (trend.hasRates()) {
            lines.add("per second " + trend.rate(Metric.PUBLISHED, Trend.WHOLE) + " published, "
                    + trend.rate(Metric.PUBLISHER_REFUSALS, Trend.WHOLE) + " refused");
        }
        if (options.latestTags() != 0) {
            lines.add("latest     " + Text.count(options.latestTags(), "tag") + " of up to "
                    + Quantities.bytes(options.latestBytes()));
        }
        lines.add("seats      " + status.subscribers().size() + " of " + options.subscribers() + " used");
        if (!status.subscribers().isEmpty()) {
            lines.add("");
            lines.addAll(subscriberLines(trend));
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
    public void writeJson(JsonGenerator json, Trend trend) throws IOException {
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
        json.writeNumberField("refusals", status.refusals());
        trend.writeRate(json, "publishedPerSecond", Metric.PUBLISHED, Trend.WHOLE);
        trend.writeRate(json, "refusalsPerSecond", Metric.PUBLISHER_REFUSALS, Trend.WHOLE);
        json.writeObjectFieldStart("publisher");
        json.writeStringField("state", publisher());
        json.writeNumberField("pid", status.publisherPid());
        json.writeNumberField("standbys", status.standbys());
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
            json.writeNumberField("handledMessages", each.handledMessages());
            json.writeNumberField("standbys", each.standbys());
            trend.writeStalled(json, each.seat());
            trend.writeRate(json, "handledMessagesPerSecond", Metric.SUBSCRIBER_HANDLED, each.seat());
            trend.writeRate(json, "missedPerSecond", Metric.SUBSCRIBER_MISSED, each.seat());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private List<String> subscriberLines(Trend trend) {
        List<String> headings = new ArrayList<>(
                List.of(">SEAT", "SUBSCRIBER", ">PID", "STATE", "DELIVERY", ">LAG", ">MISSED", ">HANDLED"));
        if (trend.hasRates()) {
            headings.addAll(List.of(">MISSED/S", ">HANDLED/S"));
        }
        headings.add("");
        Table table = new Table(headings);
        for (SubscriberStatus each : status.subscribers()) {
            List<Object> row = new ArrayList<>(List.of(
                    each.seat(),
                    Text.name(each.name()),
                    each.pid(),
                    each.isAlive() ? "alive" : "cursor",
                    delivery(each),
                    each.lag(),
                    each.missed(),
                    each.handledMessages()));
            if (trend.hasRates()) {
                row.add(trend.rate(Metric.SUBSCRIBER_MISSED, each.seat()));
                row.add(trend.rate(Metric.SUBSCRIBER_HANDLED, each.seat()));
            }
            row.add(Trend.asCell(trend.remarks(each.seat(), each.standbys())));
            table.add(row);
        }
        return table.lines();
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
