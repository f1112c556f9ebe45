package io.pigeonhole.agrona;

import io.pigeonhole.MessageHandler;
import io.pigeonhole.topic.Subscriber;
import java.util.Objects;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentTerminationException;

/**
 * Polls a subscriber in an {@code AgentRunner}, {@code AgentInvoker} or {@code CompositeAgent}, and closes it at the end.
 * It needs no JVM flag.
 *
 * <p>When the handler throws, the runner's error handler gets the exception and the next cycle gets the same message.
 * To drop it instead, as Aeron does, call {@link Subscriber#skipFailed} from the error handler.
 */
public final class SubscriberAgent implements Agent {
    private final String roleName;
    private final Subscriber subscriber;
    private final MessageHandler handler;
    private final int limit;

    /**
     * Takes over a subscriber, which from now on belongs to the thread that runs this agent.
     *
     * @param roleName what {@link #roleName} returns, and so the name of a runner's thread
     * @param subscriber the subscriber to poll
     * @param handler takes each message
     * @param limit the most messages to handle in one duty cycle
     * @throws IllegalArgumentException if the limit is below 1
     */
    public SubscriberAgent(String roleName, Subscriber subscriber, MessageHandler handler, int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("the limit must be 1 or more, not " + limit);
        }
        this.roleName = Objects.requireNonNull(roleName, "roleName");
        this.subscriber = Objects.requireNonNull(subscriber, "subscriber");
        this.handler = Objects.requireNonNull(handler, "handler");
        this.limit = limit;
    }

    /**
     * Polls once.
     *
     * @return how many messages were handled
     * @throws AgentTerminationException if the subscriber has been closed, which a runner would otherwise retry for ever
     */
    @Override
    public int doWork() {
        try {
            return subscriber.poll(handler, limit);
        } catch (IllegalStateException e) {
            throw subscriber.isClosed() ? new AgentTerminationException(e) : e;
        }
    }

    /** Closes the subscriber. */
    @Override
    public void onClose() {
        subscriber.close();
    }

    /** {@return the name that the constructor was given} */
    @Override
    public String roleName() {
        return roleName;
    }
}
