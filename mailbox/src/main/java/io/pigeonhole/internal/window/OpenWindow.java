package io.pigeonhole.internal.window;

import io.pigeonhole.layout.Region;
import java.nio.file.Path;

/** What opening a window yields, for its owner or for a peer. */
@SuppressWarnings("ArrayRecordComponent") // it is handed over once, and never compared
public record OpenWindow(Path path, long byteSize, Region[] segments, Registration registration) {
    /** 16 TiB, which takes a quarter of the mappings that Linux allows a process by default. */
    public static final long MAX_BYTES = 1L << 44;
}
