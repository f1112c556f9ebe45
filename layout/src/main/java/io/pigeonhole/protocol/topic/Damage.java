package io.pigeonhole.protocol.topic;

/** Words the error for shared memory that cannot be right. */
public interface Damage {
    /** Takes the part that is wrong, such as "a frame". */
    RuntimeException damaged(String part);
}
