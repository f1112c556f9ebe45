package io.pigeonhole.bench.worker;

/** What a lane measures. */
public enum Work {
    ROUND_TRIP("round trip"),
    PACED("paced round trip"),
    STREAM("stream"),
    MIXED_STREAM("stream of mixed sizes"),
    MANY_SENDERS("stream"),
    PUBLISH("publish, with nobody reading"),
    IDLE("idle"),
    LINE("bare-line round trip"),
    MATCHED_ROUND_TRIP("matched round trip"),
    SYNCHRONOUS_SEND("synchronous send"),
    BARRIER("barrier"),
    ALL_REDUCE("allReduce"),
    BROADCAST("broadcast"),
    ALL_TO_ALL("allToAll"),
    PUT("put"),
    REAP("reap"),
    START("start");

    public final String label;

    Work(String label) {
        this.label = label;
    }
}
