package io.pigeonhole.layout;

/**
 * One sender's stay in a slot.
 *
 * @param epoch the slot's epoch during the stay
 * @param start the position at which its first frame starts
 * @param pid its process id in its own namespace, as a hint for people
 * @param deaths how many of the slot's earlier senders left without closing
 * @param closed whether it has closed
 * @param name its name, or empty
 */
public record SenderRecord(long epoch, long start, long pid, long deaths, boolean closed, String name) {}
