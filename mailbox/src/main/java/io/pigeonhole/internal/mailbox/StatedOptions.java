package io.pigeonhole.internal.mailbox;

import io.pigeonhole.internal.directory.Wanted;
import io.pigeonhole.layout.Geometry;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a caller has said about a mailbox. A number that is {@link #UNSTATED}, or a null group, accepts any. */
public record StatedOptions(
        int senders, int slotBytes, @Nullable String group) implements Wanted<Geometry> {
    private static final int DEFAULT_SENDERS = 32;
    private static final int DEFAULT_SLOT_BYTES = 1 << 20;

    @Override
    public Geometry geometry() {
        return new Geometry(
                senders == UNSTATED ? DEFAULT_SENDERS : senders,
                slotBytes == UNSTATED ? DEFAULT_SLOT_BYTES : slotBytes);
    }

    @Override
    public boolean accepts(Geometry geometry) {
        return (senders == UNSTATED || senders == geometry.senders())
                && (slotBytes == UNSTATED || slotBytes == geometry.slotBytes());
    }

    @Override
    public Map<String, String> details() {
        return detailsOf(Map.of("senders", senders, "slotBytes", slotBytes));
    }

    @Override
    public String toString() {
        return "defaults()"
                + (senders == UNSTATED ? "" : ".withSenders(" + senders + ")")
                + (slotBytes == UNSTATED ? "" : ".withSlotBytes(" + slotBytes + ")")
                + (group == null ? "" : ".withUnixGroup(" + group + ")");
    }
}
