package io.pigeonhole.crash;

import java.util.List;
import java.util.regex.Pattern;

/** The methods whose every call is a step. Nothing here knows who calls them, how often or in what order. */
record StepKind(String type, Pattern methods) {
    /** What can change the memory, files, locks or bell that a dead process leaves behind. */
    static final List<StepKind> EFFECTS = List.of(
            of("io.pigeonhole.layout.Region", "(put|set|compareAnd|getAnd).*"),
            of("io.pigeonhole.internal.liveness.LockFile", "tryLock|isLocked"),
            of("io.pigeonhole.internal.liveness.LockFile$Lock", "close"),
            of("java.nio.file.Files", "create(File|Directory|Link)|deleteIfExists|move"),
            of("io.pigeonhole.internal.files.MappedFile", "at|allocate"),
            of("sun.nio.ch.FileChannelImpl", "write"),
            of("sun.nio.ch.ServerSocketChannelImpl", "bind|accept"),
            of("sun.nio.ch.SocketChannelImpl", "connect|read|write"),
            of("sun.nio.ch.SelectorImpl", "select"),
            of(Stage.class.getName(), "note"));

    /** What matters only to a process that goes on: a look that may turn stale, and a probe's lock that is held. */
    static final List<StepKind> LOOKS = List.of(
            of("io.pigeonhole.layout.Region", "get.*(Acquire|Volatile|Opaque)"),
            of("java.nio.file.Files", "exists|newDirectoryStream"),
            of("sun.nio.ch.FileLockImpl", "release"));

    static StepKind of(String type, String methods) {
        return new StepKind(type, Pattern.compile(methods));
    }
}
