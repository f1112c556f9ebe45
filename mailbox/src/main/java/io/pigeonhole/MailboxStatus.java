package io.pigeonhole;

import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What one look at a mailbox found. Immutable, with nothing to close. Looking needs only read permission. It creates and writes nothing, and no sender
 * or receiver notices it; but {@link Mailbox#delete} counts a look in progress as a use.
 *
 * <pre>{@code
 * for (SlotStatus slot : MailboxStatus.of(Mailbox.pathOf("orders")).slots()) {
 *     System.out.println(slot.senderName() + " has " + slot.unreadMessages() + " unread");
 * }
 * }</pre>
 *
 * Peers run on meanwhile, so the counts include every message that stayed unread throughout the look, and may include
 * those sent or handled during it.
 */
public final class MailboxStatus {
    /** What the receiver is doing. */
    public enum ReceiverState {
        /** There is none: it has not come, has closed or has died. */
        ABSENT,
        /** It is alive and not on the bell: polling, in a handler, or busy with something else. */
        AWAKE,
        /** It is alive and waits on the bell. */
        ASLEEP
    }

    private final Path path;
    private final Geometry geometry;
    private final boolean fromEarlierBoot;
    private final ReceiverState receiverState;
    private final long receiverPid;
    private final int standbys;
    private final List<SlotStatus> slots;

    private MailboxStatus(Path path, Inspection<Geometry> inspection) throws IOException {
        this.path = path;
        this.geometry = inspection.data().geometry();
        this.fromEarlierBoot = inspection.isFromEarlierBoot();
        Signals signals = Geometry.signals(inspection.data().control());
        boolean alive = inspection.isAlive(LockBytes.RECEIVER_ROLE, signals.receiverEpochAcquire());
        boolean asleep = (signals.flagAcquire() & Signals.SLEEPING) != 0;
        this.receiverState = !alive ? ReceiverState.ABSENT : asleep ? ReceiverState.ASLEEP : ReceiverState.AWAKE;
        this.receiverPid = fromEarlierBoot ? 0 : signals.receiverPid();
        this.standbys = inspection.ownerStandbys();
        List<SlotStatus> used = new ArrayList<>();
        for (int slot = 0; slot < geometry.senders() && !fromEarlierBoot; slot++) {
            if (Geometry.slotState(inspection.data().control(), slot).epoch() != 0) {
                used.add(new SlotStatus(slot, inspection));
            }
        }
        this.slots = List.copyOf(used);
    }

    /**
     * Looks at the mailbox in this directory. The time taken grows with the number of unread messages.
     *
     * @param directory the mailbox's own directory
     * @return what the look found
     * @throws MailboxException if there is none, or its files cannot be used
     */
    public static MailboxStatus of(Path directory) {
        MailboxDirectory mailbox = new MailboxDirectory(directory);
        try (Inspection<Geometry> inspection = mailbox.inspect()) {
            return new MailboxStatus(mailbox.path, inspection);
        } catch (IOException e) {
            throw mailbox.failure("look at", e);
        }
    }

    /**
     * Whether this directory holds a mailbox, even a damaged one.
     *
     * @param directory any path
     * @return false if nothing is there, or something else is
     * @throws MailboxException if this user may not look
     */
    public static boolean exists(Path directory) {
        return new MailboxDirectory(directory).exists();
    }

    /** {@return the mailbox's directory, as an absolute path} */
    public Path path() {
        return path;
    }

    /** {@return the number of slots and their size, both stated} */
    public MailboxOptions options() {
        return MailboxOptions.of(geometry);
    }

    /**
     * {@return whether the files may date from before a reboot} Such a mailbox shows as empty, as it will be once it
     * is opened and its old file is put aside.
     */
    public boolean isFromEarlierBoot() {
        return fromEarlierBoot;
    }

    /** {@return what the receiver was doing} A stopped one keeps the state that it had. */
    public ReceiverState receiverState() {
        return receiverState;
    }

    /**
     * {@return the latest receiver's process id in its own namespace, as a hint for people, or 0 if there never was
     * one}
     */
    public long receiverPid() {
        return receiverPid;
    }

    /** {@return how many are waiting for the receiver's place, up to 16} Those of release 1.0.0 cannot be seen. */
    public int standbys() {
        return standbys;
    }

    /** {@return the slots that have ever had a sender, by number} */
    public List<SlotStatus> slots() {
        return slots;
    }

    /** {@return the sum of the slots' {@link SlotStatus#unreadMessages}} */
    public long unreadMessages() {
        return slots.stream().mapToLong(SlotStatus::unreadMessages).sum();
    }

    /** {@return the sum of the slots' {@link SlotStatus#unreadBytes}} */
    public long unreadBytes() {
        return slots.stream().mapToLong(SlotStatus::unreadBytes).sum();
    }

    @Override
    public String toString() {
        return path + " receiver=" + receiverState + " slots=" + slots;
    }
}
