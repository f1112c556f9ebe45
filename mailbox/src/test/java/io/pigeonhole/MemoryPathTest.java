package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.layout.Region;
import io.pigeonhole.testing.Child;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryPathTest extends MailboxFixture {
    private static final String FLAG = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";
    private static final boolean NEEDS_FLAG = Runtime.version().feature() >= 24;

    @Test
    void rawAddressesAreUsedWhereverTheJvmAllowsThemSilently() {
        assertEquals(List.of("raw " + !NEEDS_FLAG), sendFromAJvm(""));
        assertEquals(List.of("raw true"), sendFromAJvm("", FLAG));
        assertEquals(List.of("hello", "hello"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void thePropertyForcesEitherPath() {
        assertEquals(List.of("raw false"), sendFromAJvm(" Buffer", FLAG));
        assertEquals(List.of("raw true"), sendFromAJvm("raw", FLAG));
        assertEquals(List.of("hello", "hello"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void aJvmWithoutTheUnsupportedModuleFallsBackToBuffers() {
        assertEquals(List.of("raw false"), sendFromAJvm("", "--limit-modules=java.base"));
    }

    @Test
    void aWishThatCannotBeMetIsRefusedInWords() {
        assertMentions(failureOf(jvm("fast")), "pigeonhole.memory must be raw or buffer", "fast");
        assertMentions(failureOf(jvm("raw", "--limit-modules=java.base")), "--add-exports", "leave the property out");
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -8, 64, 1 << 20, Integer.MAX_VALUE - 7})
    void noOffsetReachesOutsideARegion(int offset) {
        Region region = new Region(ByteBuffer.allocateDirect(192)).slice(64, 64);
        assertFails(IndexOutOfBoundsException.class, () -> region.getLong(offset));
        assertFails(IndexOutOfBoundsException.class, () -> region.putLong(offset, 1));
        assertFails(IndexOutOfBoundsException.class, () -> region.getInt(offset));
        assertFails(IndexOutOfBoundsException.class, () -> region.putInt(offset, 1));
        assertFails(IndexOutOfBoundsException.class, () -> region.getLongAcquire(offset));
        assertFails(IndexOutOfBoundsException.class, () -> region.putLongRelease(offset, 1));
        assertFails(IndexOutOfBoundsException.class, () -> region.getLong(57));
        assertFails(IndexOutOfBoundsException.class, () -> region.putInt(61, 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 500})
    void aBufferOfAClosedArenaIsRefusedAndNothingIsSent(int length) throws Exception {
        assumeTrue(Runtime.version().feature() >= 22, "needs java.lang.foreign");
        Class<?> arenaType = Class.forName("java.lang.foreign.Arena");
        AutoCloseable arena = (AutoCloseable) arenaType.getMethod("ofShared").invoke(null);
        Object segment = arenaType.getMethod("allocate", long.class).invoke(arena, 64 << 20);
        ByteBuffer buffer = (ByteBuffer) Class.forName("java.lang.foreign.MemorySegment")
                .getMethod("asByteBuffer")
                .invoke(segment);
        Sender sender = mailbox.sender();
        sender.trySend(0, buffer.put(0, Texts.bytes("open")), 0, 4);
        arena.close();
        assertFails(IllegalStateException.class, () -> sender.trySend(0, buffer, 0, length), "closed");
        try (Batch batch = sender.tryBatch(2, length + 5)) {
            assertFails(IllegalStateException.class, () -> batch.add(0, buffer.slice(), 0, length), "closed");
            batch.add(0, Texts.bytes("after"), 0, 5);
            batch.commit();
        }
        assertEquals(List.of("open", "after"), Texts.drain(mailbox.receiver()));
    }

    /** All that the JVM printed, warnings included. */
    private List<String> sendFromAJvm(String wish, String... options) {
        try (Child child = jvm(wish, options)) {
            return child.awaitSuccess();
        }
    }

    private static String failureOf(Child child) {
        try (child) {
            assertNotEquals(0, child.awaitExit());
            return String.join("\n", child.lines());
        }
    }

    private Child jvm(String wish, String... options) {
        List<String> command = new ArrayList<>(Child.javaCommand(List.of(), Hello.class, box));
        command.removeIf(word -> word.startsWith("--add-exports")
                || word.startsWith("java.base/")
                || word.startsWith("-Dpigeonhole.memory")); // what this JVM passes on
        command.addAll(1, List.of(options));
        command.add(1, "-Dpigeonhole.memory=" + wish);
        return Child.start(new ProcessBuilder(command));
    }

    static final class Hello {
        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                Texts.send(mailbox.sender("hello"), "hello");
            }
            System.out.println("raw " + Mailbox.usesRawAddresses());
        }

        private Hello() {}
    }
}
