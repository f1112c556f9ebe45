package io.pigeonhole.bench.worker;

/**
 * One peer at one kind of work. The lanes of a scenario take turns.
 *
 * @param bytes the size of a message, or of the largest where sizes are mixed
 * @param amount senders of a stream, messages a second when paced, operations a batch in lockstep, or requests
 *     outstanding when reaping
 * @param baseline the label of the other build of Pigeonhole that runs this lane, or empty
 */
public record Lane(Work work, Peer peer, int bytes, int amount, String baseline) {
    public Lane(Work work, Peer peer, int bytes, int amount) {
        this(work, peer, bytes, amount, "");
    }

    static Lane parse(String text) {
        String[] fields = text.split("-", 5);
        return new Lane(
                Work.valueOf(fields[0]),
                Peer.valueOf(fields[1]),
                Integer.parseInt(fields[2]),
                Integer.parseInt(fields[3]),
                fields.length == 5 ? fields[4] : "");
    }

    public boolean isBaseline() {
        return !baseline.isEmpty();
    }

    public Lane withBaseline(String label) {
        return new Lane(work, peer, bytes, amount, label);
    }

    public String label() {
        return isBaseline() ? peer.label + " (" + baseline + ")" : peer.label;
    }

    /** Lanes with equal keys share compiled code. A round trip or stream does so across sizes, as a program would. */
    Lane codeKey() {
        return work == Work.ROUND_TRIP || work == Work.STREAM ? new Lane(work, peer, 0, amount, baseline) : this;
    }

    @Override
    public String toString() {
        return work + "-" + peer + "-" + bytes + "-" + amount + (isBaseline() ? "-" + baseline : "");
    }
}
