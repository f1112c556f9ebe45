package io.pigeonhole.internal.monitor;

/**
 * A receiver, responder or subscriber that has a backlog.
 *
 * @param series which one
 * @param isAlive false if the backlog waits for a process to come
 * @param nanos how long it has been seen not to move: 0 if the backlog is new, or has moved since the last look
 */
public record Stall(Series series, boolean isAlive, long nanos) {}
