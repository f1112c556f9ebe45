package io.pigeonhole.group;

/** Told when a request's operation has finished, on the group's thread. */
@FunctionalInterface
public interface Callback {
    /**
     * Takes the outcome, which may be an {@linkplain Status#error error}. A callback may start requests, this one
     * included, but not wait or poke. Read the status first: the request's next operation overwrites it.
     */
    void onFinished(Request request, Status status);
}
