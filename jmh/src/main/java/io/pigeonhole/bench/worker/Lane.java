package io.pigeonhole.bench.worker;

/**
 * One peer at one kind of work. The lanes of a scenario take turns.
 *
 * @param amount senders of a stream, messages a second when paced, operations a batch in lockstep, or requests
 *     outstanding when reaping
 */
public record Lane(Work work, Peer peer, int bytes, int amount) {
    static Lane parse(String text) {
        String[] fields = text.split("-", -1);
        return new Lane(
                Work.valueOf(fields[0]),
                Peer.valueOf(fields[1]),
                Integer.parseInt(fields[2]),
                Integer.parseInt(fields[3]));
    }

    @Override
    public String toString() {
        return work + "-" + peer + "-" + bytes + "-" + amount;
    }
}
