package io.pigeonhole.call;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;

/** Answers calls, on the thread that polls the {@link Responder}. */
@FunctionalInterface
public interface CallHandler {
    /**
     * Answers one call. The reply leaves at {@link Claim#commit}, and takes the request's place in memory, so read the
     * request first. Returning without a commit sends an empty reply, unless the call was {@linkplain Responder#keep
     * kept}.
     *
     * <p>An exception fails the call, and its text reaches the caller. The poll then goes on. It throws only an
     * {@link Error}, or an exception that came after the commit. If the responder loses its lock or its files
     * meanwhile, nothing is sent, and the commit and the poll throw.
     *
     * @param request valid until the commit or the return; its slot is the number of the caller's cell
     * @param reply room for the service's largest message, valid as long; the reply gets the request's tag
     */
    void onCall(Message request, Claim reply);
}
