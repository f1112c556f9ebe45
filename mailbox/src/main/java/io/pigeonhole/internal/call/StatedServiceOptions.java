package io.pigeonhole.internal.call;

import io.pigeonhole.internal.directory.Wanted;
import io.pigeonhole.layout.ServiceGeometry;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an opener has said about a service. A number that is {@link #UNSTATED}, or a null group, accepts any. */
public record StatedServiceOptions(
        int callers, int maxMessageBytes, @Nullable String group) implements Wanted<ServiceGeometry> {
    private static final int DEFAULT_CALLERS = 32;
    private static final int DEFAULT_MESSAGE_BYTES = 64 << 10;

    @Override
    public ServiceGeometry geometry() {
        return new ServiceGeometry(
                callers == UNSTATED ? DEFAULT_CALLERS : callers,
                maxMessageBytes == UNSTATED ? DEFAULT_MESSAGE_BYTES : maxMessageBytes);
    }

    @Override
    public boolean accepts(ServiceGeometry existing) {
        return (callers == UNSTATED || callers == existing.callers())
                && (maxMessageBytes == UNSTATED || maxMessageBytes == existing.maxMessageBytes());
    }

    @Override
    public Map<String, String> details() {
        return detailsOf(Map.of("callers", callers, "maxMessageBytes", maxMessageBytes));
    }

    @Override
    public String toString() {
        return "defaults()"
                + (callers == UNSTATED ? "" : ".withCallers(" + callers + ")")
                + (maxMessageBytes == UNSTATED ? "" : ".withMaxMessageBytes(" + maxMessageBytes + ")")
                + (group == null ? "" : ".withUnixGroup(" + group + ")");
    }
}
