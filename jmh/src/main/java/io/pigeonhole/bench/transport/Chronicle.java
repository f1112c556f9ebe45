package io.pigeonhole.bench.transport;

import java.util.IdentityHashMap;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;

/** Chronicle Queue, with one appender. It is never full. */
final class Chronicle implements Transport {
    private static final Check.Words<Bytes<?>> WORDS = (bytes, index) -> bytes.readLong(bytes.readPosition() + index);

    @Override
    public List<Outlet> outlets(Link link) {
        ExcerptAppender appender = open(link).createAppender();
        link.site().meet();
        IdentityHashMap<Payload, BytesStore<?, ?>> sources = new IdentityHashMap<>();
        return List.of(payload -> {
            appender.writeBytes(sources.computeIfAbsent(payload, first -> BytesStore.follow(first.buffer)));
            return true;
        });
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        link.site().meet();
        ExcerptTailer tailer = open(link).createTailer();
        return () -> {
            try (DocumentContext document = tailer.readingDocument()) {
                if (!document.isPresent()) {
                    return 0;
                }
                Bytes<?> bytes = document.wire().bytes();
                check.message(WORDS, bytes, 0, (int) bytes.readRemaining());
                return 1;
            }
        };
    }

    private static ChronicleQueue open(Link link) {
        return ChronicleQueue.singleBuilder(link.path()).build();
    }
}
