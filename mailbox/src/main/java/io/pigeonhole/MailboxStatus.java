package io.pigeonhole;

import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.internal.mailbox.SlotsFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one look at a mailbox found. Immutable, with nothing to close. Looking creates and writes nothing, and no sender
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
    private final List<SlotStatus> slots;

    /** Of a mailbox from an earlier boot, in which only the header can be trusted. */
    private MailboxStatus(Path path, Geometry geometry) {
        this.path = path;
        this.geometry = geometry;
        this.fromEarlierBoot = true;
        this.receiverState = ReceiverState.ABSENT;
        this.receiverPid = 0;
        this.slots = List.of();
    }

    private MailboxStatus(MailboxDirectory directory, SlotsFile file) throws IOException {
        this.path = directory.path;
        this.geometry = file.geometry();
        this.fromEarlierBoot = false;
        Signals signals = Geometry.signals(file.control());
        List<SlotStatus.Occupant> occupants = new ArrayList<>();
        try (LockFile locks = openLocks(directory, file.header())) { // for the probes alone: the walks can take long
            MailboxFiles files = locks == null ? null : new MailboxFiles(directory, file, locks);
            boolean alive = files != null && files.hasReceiver();
            boolean asleep = (signals.flagAcquire() & Signals.SLEEPING) != 0;
            this.receiverState = !alive ? ReceiverState.ABSENT : asleep ? ReceiverState.ASLEEP : ReceiverState.AWAKE;
            this.receiverPid = signals.receiverPid();
            for (int slot = 0; slot < geometry.senders(); slot++) {
                if (Geometry.slotState(file.control(), slot).epoch() != 0) {
                    occupants.add(SlotStatus.Occupant.of(slot, Geometry.senderLog(file.control(), slot), files));
                }
            }
        }
        List<SlotStatus> used = new ArrayList<>();
        for (SlotStatus.Occupant occupant : occupants) {
            Ring ring = new Ring(file.file().map(geometry.slotOffset(occupant.slot()), geometry.slotBytes()));
            used.add(new SlotStatus(occupant, ring, file.control()));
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
        if (!exists(directory)) {
            throw new MailboxException("there is no mailbox at " + mailbox.path);
        }
        try {
            SlotsFile file = SlotsFile.read(mailbox.slots);
            return file.isFromThisBoot()
                    ? new MailboxStatus(mailbox, file)
                    : new MailboxStatus(mailbox.path, file.geometry());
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
        MailboxDirectory mailbox = new MailboxDirectory(directory);
        try {
            return !Files.isRegularFile(mailbox.path)
                    && Files.readAttributes(mailbox.slots, BasicFileAttributes.class)
                            .isRegularFile();
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw mailbox.failure("look at", e);
        }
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
     * {@return whether the files date from before a reboot} Such a mailbox shows as empty, as it will be once it is
     * opened.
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

    /** Returns null for a copy of a mailbox that came without the file, and so has no peers. */
    private static @Nullable LockFile openLocks(MailboxDirectory directory, Header header) throws IOException {
        directory.checkIsCopy(header, "look at a copy of the mailbox's directory instead");
        return Files.isRegularFile(directory.locks) ? LockFile.open(directory.locks) : null;
    }
}
