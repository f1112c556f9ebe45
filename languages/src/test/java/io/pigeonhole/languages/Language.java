package io.pigeonhole.languages;

import io.pigeonhole.testing.Child;
import java.util.List;

/** The implementations that must understand each other. */
enum Language {
    JAVA,
    C,
    PYTHON;

    /** Builds this language's peer if need be. Skips the test if its tools are missing. */
    ProcessBuilder peerCommand() {
        return switch (this) {
            case JAVA -> new ProcessBuilder(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), JavaPeer.class));
            case C -> new ProcessBuilder(Builds.cPeer().toString());
            case PYTHON -> Builds.python("src/test/python/peer.py");
        };
    }

    /** Another language. With a pair, it brings all three into one test. */
    Language next() {
        return switch (this) {
            case JAVA -> C;
            case C -> PYTHON;
            case PYTHON -> JAVA;
        };
    }
}
