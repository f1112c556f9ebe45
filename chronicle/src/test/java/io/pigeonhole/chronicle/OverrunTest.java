package io.pigeonhole.chronicle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls each of Chronicle's writing methods near the end of a view, and looks for changes where none may be. */
class OverrunTest {
    private static final int LENGTH = 40;
    private static final MailboxOptions SMALL = MailboxOptions.defaults().withSlotBytes(4096);
    private static final String WRITERS =
            "(write|rawWrite|append|prewrite|prepend|addAndGet|compareAndSwap|testAndSet|zeroOut|move|compact).*";
    private static final List<Object> SAMPLES = List.of(
            true,
            (byte) 1,
            (short) 257,
            '€',
            0,
            4,
            8,
            0L,
            8L,
            LENGTH - 8L,
            LENGTH - 1L,
            -1.2345f,
            -12345.6789,
            new BigDecimal("12345.6789"),
            "12345678",
            "€€€€€€€€",
            CharBuffer.wrap("éééééééé"),
            "€€€€€€€€".toCharArray(),
            new byte[] {1, 2, 3, 4, 5, 6, 7, 8},
            ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}),
            Bytes.from("12345678"),
            Bytes.allocateDirect(8).append("12345678"));

    private final BytesViews views = new BytesViews();

    @Test
    void noWriteLeavesAClaim(@TempDir Path box) {
        try (Mailbox mailbox = Mailbox.open(box, SMALL);
                Sender sender = mailbox.sender()) {
            sender.send(new byte[100]);
            try (Claim claim = sender.tryClaim(0, LENGTH)) {
                assertEquals(Set.of(), culprits(() -> views.of(claim), claim.slotBuffer(), claim.slotOffset(), LENGTH));
            }
        }
    }

    @Test
    void noWriteChangesAMessage(@TempDir Path box) {
        try (Mailbox mailbox = Mailbox.open(box, SMALL);
                Sender sender = mailbox.sender();
                Receiver receiver = mailbox.receiver()) {
            byte[] payload = new byte[LENGTH];
            Arrays.setAll(new int[LENGTH], i -> payload[i] = (byte) (100 + i));
            sender.send(payload);
            Set<String> culprits = new TreeSet<>();
            assertEquals(1, receiver.poll(m -> culprits.addAll(culprits(() -> views.of(m), m.slotBuffer(), 0, 0))));
            assertEquals(Set.of(), culprits);
        }
    }

    /** The methods that changed the slot outside the allowed range. */
    private static Set<String> culprits(Supplier<Bytes<?>> view, ByteBuffer slot, int allowedFrom, int allowedLength) {
        List<Method> writers = Stream.of(PayloadBytes.class.getMethods())
                .filter(method -> method.getName().matches(WRITERS))
                .filter(method -> !method.isBridge() && !Modifier.isStatic(method.getModifiers()))
                .toList();
        assertTrue(writers.size() > 100, "only " + writers);

        Set<String> culprits = new TreeSet<>();
        ByteBuffer before = ByteBuffer.allocate(slot.capacity()).put(0, slot, 0, slot.capacity());
        for (Method writer : writers) {
            for (Object[] arguments : argumentsFor(writer)) {
                for (int position : new int[] {0, LENGTH - 22, LENGTH - 9, LENGTH - 8, LENGTH - 1}) {
                    call(writer, view.get().writePosition(position).readPosition(position / 2), arguments);
                    if (before.put(allowedFrom, slot, allowedFrom, allowedLength)
                                    .mismatch(slot)
                            >= 0) {
                        culprits.add(writer.toString());
                        before.put(0, slot, 0, slot.capacity());
                    }
                }
            }
        }
        return culprits;
    }

    private static List<Object[]> argumentsFor(Method method) {
        List<Object[]> combinations = List.<Object[]>of(new Object[0]);
        for (Class<?> type : MethodType.methodType(void.class, method.getParameterTypes())
                .wrap()
                .parameterList()) {
            List<Object[]> longer = new ArrayList<>();
            for (Object[] prefix : combinations) {
                SAMPLES.stream()
                        .filter(type::isInstance)
                        .forEach(sample -> longer.add(Stream.concat(Stream.of(prefix), Stream.of(sample))
                                .toArray()));
            }
            combinations = longer;
        }
        return combinations;
    }

    private static void call(Method writer, Bytes<?> bytes, Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof ByteBuffer source) {
                source.clear();
            } else if (argument instanceof Bytes<?> source) {
                source.readPosition(0);
            }
        }
        try {
            writer.invoke(bytes, arguments);
        } catch (InvocationTargetException refused) {
            // Most of these calls should be refused. What counts is the memory afterwards.
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
