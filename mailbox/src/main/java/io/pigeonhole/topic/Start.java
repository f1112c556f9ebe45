package io.pigeonhole.topic;

/** Where a new lossy or lossless subscriber starts. A named cursor that exists goes on from where it was. */
public enum Start {
    /** With the next message to be published. */
    NEXT,

    /** With the oldest message that the ring still holds. */
    OLDEST
}
