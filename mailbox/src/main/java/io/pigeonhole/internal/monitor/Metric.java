package io.pigeonhole.internal.monitor;

/** Every figure that is offered for graphs. Users' dashboards rely on the names, which docs/operating.md lists. */
public enum Metric {
    RECEIVER_UP("mailbox.receiver.up", Type.GAUGE, Part.WHOLE, "1 if the mailbox has a live receiver."),
    RECEIVER_STANDBYS("mailbox.standbys", Type.GAUGE, Part.WHOLE, "Standbys for the receiver."),
    RECEIVER_STALLED("mailbox.stalled", Type.SECONDS, Part.WHOLE, "How long a backlog has been seen not to move."),
    SLOT_CAPACITY("mailbox.capacity", Type.BYTES, Part.WHOLE, "The size of each slot."),
    SLOT_HANDLED("mailbox.handled", Type.COUNTER, Part.SLOT, "Messages of the slot that have been handled."),
    SLOT_REFUSALS("mailbox.refusals", Type.COUNTER, Part.SLOT, "Sends that found the slot full."),
    SLOT_BACKLOG("mailbox.backlog", Type.BYTES, Part.SLOT, "The room that the slot's unread messages take."),
    SLOT_DAMAGED("mailbox.damaged", Type.GAUGE, Part.SLOT, "1 if the slot is out of service."),
    SENDER_UP("mailbox.sender.up", Type.GAUGE, Part.SLOT, "1 if the slot has a live sender."),

    RESPONDER_UP("service.responder.up", Type.GAUGE, Part.WHOLE, "1 if the service has a live responder."),
    RESPONDER_STANDBYS("service.standbys", Type.GAUGE, Part.WHOLE, "Standbys for the responder."),
    RESPONDER_STALLED("service.stalled", Type.SECONDS, Part.WHOLE, "How long calls have been seen not to move."),
    CELL_CALLS("service.calls", Type.COUNTER, Part.CELL, "Calls that responders have taken from the cell."),
    CELL_FAILURES("service.failures", Type.COUNTER, Part.CELL, "Calls of the cell that ended without a reply."),
    CELL_OUTSTANDING("service.outstanding", Type.GAUGE, Part.CELL, "1 if the cell has a call with no answer yet."),
    CALLER_UP("service.caller.up", Type.GAUGE, Part.CELL, "1 if the cell has a live caller."),

    PUBLISHER_UP("topic.publisher.up", Type.GAUGE, Part.WHOLE, "1 if the topic has a live publisher."),
    PUBLISHER_STANDBYS("topic.standbys", Type.GAUGE, Part.WHOLE, "Standbys for the publisher."),
    PUBLISHED("topic.published", Type.COUNTER, Part.WHOLE, "Messages that have been published."),
    PUBLISHER_REFUSALS("topic.refusals", Type.COUNTER, Part.WHOLE, "Messages that found the ring full."),
    SUBSCRIBER_HANDLED("topic.handled", Type.COUNTER, Part.SEAT, "Messages that the subscriber has handled."),
    SUBSCRIBER_MISSED("topic.missed", Type.COUNTER, Part.SEAT, "Messages that the subscriber has missed."),
    SUBSCRIBER_LAG("topic.lag", Type.GAUGE, Part.SEAT, "Messages that the subscriber has yet to reach."),
    SUBSCRIBER_STALLED("topic.stalled", Type.SECONDS, Part.SEAT, "How long its backlog has been seen not to move."),
    SUBSCRIBER_UP("topic.subscriber.up", Type.GAUGE, Part.SEAT, "1 unless it is a cursor with no live subscriber.");

    /** What a value is. All but a counter may go down. */
    public enum Type {
        COUNTER(""),
        GAUGE(""),
        BYTES("bytes"),
        SECONDS("seconds");

        /** Empty for a plain number. */
        public final String unit;

        Type(String unit) {
            this.unit = unit;
        }
    }

    /** What a value is about, with the names of the labels for that part's number and its peer. Either may be empty. */
    enum Part {
        WHOLE("", ""),
        SLOT("slot", "sender"),
        CELL("cell", ""),
        SEAT("seat", "subscriber");

        final String indexLabel;
        final String peerLabel;

        Part(String indexLabel, String peerLabel) {
            this.indexLabel = indexLabel;
            this.peerLabel = peerLabel;
        }
    }

    /** In words with dots between them, and without the unit. */
    public final String dottedName;

    public final Type type;
    public final String help;
    final Part part;

    Metric(String name, Type type, Part part, String help) {
        this.dottedName = "pigeonhole." + name;
        this.type = type;
        this.part = part;
        this.help = help;
    }
}
