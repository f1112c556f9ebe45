package io.pigeonhole.internal.mailbox;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.SlotState;
import java.util.OptionalLong;

/** A slot's counts, as an onlooker may show them. Each is empty if the latest peer that would keep it does not. */
public record SlotCounts(OptionalLong handledMessages, OptionalLong refusals) {
    public static SlotCounts read(DataFile<Geometry> data, int slot) {
        SlotState state = Geometry.slotState(data.control(), slot);
        return new SlotCounts(
                Geometry.signals(data.control()).isReceiverCounting()
                        ? OptionalLong.of(state.messages())
                        : OptionalLong.empty(),
                state.isSenderCounting() ? OptionalLong.of(state.refusals()) : OptionalLong.empty());
    }
}
