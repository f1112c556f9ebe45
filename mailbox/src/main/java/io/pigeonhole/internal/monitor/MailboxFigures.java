package io.pigeonhole.internal.monitor;

import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.SlotCounts;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.UnreadWalk;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a mailbox's figures. Unlike a status it walks no backlog: it looks at each slot's first unread message. */
final class MailboxFigures {
    private final Inspection<Geometry> inspection;
    private final Geometry geometry;
    private final Region control;
    private final Reading reading;
    private boolean hasBacklog;
    private long progress;

    private MailboxFigures(Inspection<Geometry> inspection, Reading reading) {
        this.inspection = inspection;
        this.geometry = inspection.data().geometry();
        this.control = inspection.data().control();
        this.reading = reading;
    }

    static void read(Path path, Reading reading) {
        MailboxDirectory directory = new MailboxDirectory(path);
        try (Inspection<Geometry> inspection = directory.inspect()) {
            new MailboxFigures(inspection, reading).readAll();
        } catch (IOException e) {
            throw directory.failure("look at", e);
        }
    }

    private void readAll() throws IOException {
        boolean alive = inspection.isAlive(
                LockBytes.RECEIVER_ROLE, Geometry.signals(control).receiverEpochAcquire());
        reading.put(Series.of(Metric.RECEIVER_UP), alive);
        reading.put(Series.of(Metric.RECEIVER_STANDBYS), inspection.ownerStandbys());
        reading.put(Series.of(Metric.SLOT_CAPACITY), geometry.slotBytes());
        for (int slot = 0; slot < geometry.senders() && !inspection.isFromEarlierBoot(); slot++) {
            SlotState state = Geometry.slotState(control, slot);
            if (state.epoch() != 0) {
                readSlot(slot, state);
            }
        }
        reading.putStall(Series.of(Metric.RECEIVER_STALLED), alive, hasBacklog, progress);
    }

    private void readSlot(int slot, SlotState state) throws IOException {
        Ring ring = new Ring(inspection.data().mapped().map(geometry.slotOffset(slot), geometry.slotBytes()));
        UnreadWalk first = new UnreadWalk(ring, state);
        boolean hasMessage = first.next();
        boolean damaged = first.isDamaged() || !state.isInService();
        long sent = Math.max(first.position(), state.positionAcquire());
        long handled = state.handledAcquire();
        long backlog = hasMessage && !damaged ? Math.min(Math.max(0, sent - handled), ring.capacity()) : 0;
        long delivered = state.deliveredAcquire();
        hasBacklog |= backlog > 0;
        // A receiver that commits by hand gets on by delivering. Showing the first message again and again is no
        // progress.
        progress += hasMessage && delivered > first.position() ? delivered + handled : handled;

        SenderRecord sender = Geometry.senderLog(control, slot).current();
        SlotCounts counts = SlotCounts.read(inspection.data(), slot);
        String name = sender.name();
        reading.put(new Series(Metric.SLOT_HANDLED, slot, name), counts.handledMessages());
        reading.put(new Series(Metric.SLOT_REFUSALS, slot, name), counts.refusals());
        reading.put(new Series(Metric.SLOT_BACKLOG, slot, name), (double) backlog);
        reading.put(new Series(Metric.SLOT_DAMAGED, slot, name), damaged);
        reading.put(
                new Series(Metric.SENDER_UP, slot, name), inspection.isAlive(LockBytes.roleOf(slot), sender.epoch()));
    }
}
