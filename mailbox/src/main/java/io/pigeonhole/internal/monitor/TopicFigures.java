package io.pigeonhole.internal.monitor;

import io.pigeonhole.topic.SubscriberStatus;
import io.pigeonhole.topic.TopicStatus;

/** Reads a topic's figures. Each subscriber has a backlog of its own. */
final class TopicFigures {
    private TopicFigures() {}

    static void read(TopicStatus status, Reading reading) {
        reading.put(Series.of(Metric.PUBLISHER_UP), status.hasPublisher());
        reading.put(Series.of(Metric.PUBLISHER_STANDBYS), status.standbys());
        reading.put(Series.of(Metric.PUBLISHED), (double) status.published());
        reading.put(Series.of(Metric.PUBLISHER_REFUSALS), (double) status.refusals());
        for (SubscriberStatus each : status.subscribers()) {
            int seat = each.seat();
            String name = each.name();
            reading.put(new Series(Metric.SUBSCRIBER_HANDLED, seat, name), (double) each.handledMessages());
            reading.put(new Series(Metric.SUBSCRIBER_MISSED, seat, name), (double) each.missed());
            reading.put(new Series(Metric.SUBSCRIBER_LAG, seat, name), (double) each.lag());
            reading.put(new Series(Metric.SUBSCRIBER_UP, seat, name), each.isAlive());
            // The count shows the progress of a latest subscriber, whose place stays while it goes through the table.
            long progress = status.published() - each.lag() + each.handledMessages();
            reading.putStall(
                    new Series(Metric.SUBSCRIBER_STALLED, seat, name), each.isAlive(), each.lag() > 0, progress);
        }
    }
}
