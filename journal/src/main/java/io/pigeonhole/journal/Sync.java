package io.pigeonhole.journal;

/** When a recorder forces its journal to disk. With each choice, the journal survives the death of any process. */
public enum Sync {
    /** Only when the recorder closes. A power cut loses what the system had not yet written: 30 seconds' worth or so. */
    ON_CLOSE,
    /** Once a second, while the recorder is polled. A power cut loses about the last second. */
    EVERY_SECOND,
    /**
     * At the end of each poll that recorded something. A mailbox's messages count as handled only after that, so a power
     * cut loses none that its sender knows to be handled.
     */
    EVERY_POLL
}
