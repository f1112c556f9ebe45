package io.pigeonhole.soak;

/** What the {@link Supervisor} watches and steers. */
interface Gauges {
    void setFlowing(boolean flowing);

    /** Grows as the receiver or responder works. */
    long progress();

    /** Grows as a sender or caller works, in this role and life. */
    long activity(int role, int life);

    /** Whether the others must wait while this role is stopped. */
    default boolean holdsOthersUp(int role) {
        return role == Worker.RECEIVER;
    }
}
