package io.pigeonhole.agrona;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BufferUtil;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(InJvmWithFlag.class)
class BufferViewsTest {
    @Test
    void viewsAreInPlaceAlignedAndEndWithThePayload(@TempDir Path box) {
        BufferViews views = new BufferViews();
        try (Mailbox mailbox = Mailbox.open(box, MailboxOptions.defaults().withSlotBytes(4096))) {
            Sender sender = mailbox.sender();
            Receiver receiver = mailbox.receiver();
            for (int length = 0; length < 200; length++) {
                String text = "x".repeat(length);
                Claim claim = sender.tryClaim(0, length + 100);
                MutableDirectBuffer out = views.of(claim);
                assertEquals(length + 100, out.capacity());
                assertEquals(0, out.addressOffset() % 64);
                assertThrows(IndexOutOfBoundsException.class, () -> out.putLong(out.capacity() - 7, -1));
                assertThrows(IndexOutOfBoundsException.class, () -> out.putByte(-1, (byte) -1));
                claim.commit(out.putStringAscii(0, text));
                assertThrows(IllegalStateException.class, () -> views.of(claim));

                assertEquals(1, receiver.poll(message -> {
                    DirectBuffer in = views.of(message);
                    assertEquals(text.length(), message.getInt(0));
                    assertEquals(text, in.getStringAscii(0));
                    assertThrows(IndexOutOfBoundsException.class, () -> in.getByte(message.length()));
                }));
            }
        }
    }

    @Test
    void relayingBetweenSlotsAllocatesNothing(@TempDir Path box) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        BufferViews views = new BufferViews();
        try (Mailbox mailbox = Mailbox.open(box)) {
            Sender[] senders = {mailbox.sender(), mailbox.sender()};
            Receiver receiver = mailbox.receiver();
            MessageHandler addOne = message -> {
                DirectBuffer in = views.of(message);
                Claim claim = senders[1 - message.tag()].tryClaim(1 - message.tag(), 8);
                views.of(claim).putLong(0, in.getLong(0) + 1);
                claim.commit(8);
            };
            senders[0].send(new byte[8]);
            long before = 0;
            for (int hops = 0; hops < 40_000; hops += receiver.poll(addOne, 1)) {
                if (hops == 20_000) {
                    before = threads.getCurrentThreadAllocatedBytes();
                }
            }
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertTrue(allocated < 20_000, allocated + " bytes"); // the compiler's work shows as a few
            assertEquals(1, receiver.poll(message -> assertEquals(40_000, message.getLong(0))));
        }
    }

    @Test
    void aStaleViewKeepsItsMappingAlive(@TempDir Path box) {
        List<MutableDirectBuffer> kept = new ArrayList<>();
        WeakReference<ByteBuffer> slot = viewAndClose(box, kept);
        System.gc();
        assertFalse(slot.refersTo(null));
        assertThrows(RuntimeException.class, () -> BufferUtil.free(kept.get(0)), "nor can it be unmapped by hand");
        assertEquals(42, kept.get(0).getLong(0));
    }

    private static WeakReference<ByteBuffer> viewAndClose(Path box, List<MutableDirectBuffer> kept) {
        try (Mailbox mailbox = Mailbox.open(box);
                Claim claim = mailbox.sender().tryClaim(0, 8)) {
            kept.add(new BufferViews().of(claim.putLong(0, 42)));
            return new WeakReference<>(claim.slotBuffer());
        }
    }
}
