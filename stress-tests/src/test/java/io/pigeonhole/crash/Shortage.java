package io.pigeonhole.crash;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** What a process can run short of: the error that it then gets, and the calls that may raise it. */
enum Shortage {
    /** Descriptors, space or mappings. */
    SYSTEM(new IOException("an injected shortage"), systemCalls()),
    HEAP(
            new OutOfMemoryError("an injected shortage"),
            Stream.concat(
                    systemCalls(),
                    Stream.of(
                            StepKind.of("io.pigeonhole.*", "<init>"),
                            StepKind.of("java.util.Arrays", "copyOf"),
                            StepKind.of("java.util.ArrayList", "add"),
                            StepKind.of("java.nio.ByteBuffer", "allocate.*")))),
    STACK(new StackOverflowError("an injected shortage"), Stream.of(StepKind.of("io.pigeonhole.*", ".*")));

    /** The debugger throws the victim's own instance. */
    @SuppressWarnings({"unused", "ImmutableEnumChecker"})
    private final Throwable error;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<StepKind> kinds;

    Shortage(Throwable error, Stream<StepKind> kinds) {
        this.error = error;
        this.kinds = kinds.toList();
    }

    private static Stream<StepKind> systemCalls() {
        return Stream.of(
                StepKind.of("java.nio.channels.*", "open"),
                StepKind.of("sun.nio.ch.FileChannelImpl", "map|write|tryLock"),
                StepKind.of("sun.nio.ch.ServerSocketChannelImpl", "bind|accept"),
                StepKind.of("sun.nio.ch.SocketChannelImpl", "connect|write"),
                StepKind.of("java.nio.channels.spi.AbstractSelectableChannel", "configureBlocking"));
    }
}
