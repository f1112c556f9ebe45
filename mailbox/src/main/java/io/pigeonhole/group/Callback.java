package io.pigeonhole.group;

/** Told when a request's operation has finished, on the group's thread. */
@FunctionalInterface
public interface Callback {
    /**
     * Takes the outcome of an operation. A callback may start requests, this one included, but may not wait, test or
     * poke. An exception from it is thrown by the group's call that ran it.
     *
     * @param request the request whose operation has finished
     * @param status the outcome, which may be an {@linkplain Status#error error}. Read it before starting the request
     *     again, as the next operation overwrites it.
     */
    void onFinished(Request request, Status status);
}
