package io.pigeonhole.crash;

/** The test's side of one run of a {@link Script}: the victim's peers, and what they must see. */
interface Scene extends AutoCloseable {
    /** The victim is halted before its first step. */
    default void beforeFirstStep() {}

    /** The victim is about to take this step, which is not the one to halt at. */
    default void passing(String step) {}

    /** The victim has died at its step. */
    void afterKill();

    /** The victim is stopped at its step. */
    void whileStopped();

    /** The victim was stopped, and has since run to the end of its script. */
    void afterResume();

    @Override
    void close();
}
