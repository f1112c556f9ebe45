package io.pigeonhole.journal;

import io.pigeonhole.MailboxException;
import java.nio.file.Path;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/** The one way in to Chronicle Queue, which checks the JVM's flags and turns Chronicle's reporting off first. */
final class Queues {
    /** The file that every queue has. */
    static final String METADATA = "metadata.cq4t";

    private Queues() {}

    static SingleChronicleQueueBuilder builder(Path directory) {
        System.setProperty("chronicle.analytics.disable", "true");
        return SingleChronicleQueueBuilder.binary(directory);
    }

    /** Chronicle's own errors for a missing flag come from static initializers, and do not name it. */
    static void checkFlags() {
        Module base = Object.class.getModule();
        Module chronicle = SingleChronicleQueueBuilder.class.getModule();
        StringBuilder missing = new StringBuilder();
        if (!base.isExported("jdk.internal.ref", chronicle)) {
            missing.append(" --add-exports java.base/jdk.internal.ref=ALL-UNNAMED");
        }
        for (String name : new String[] {"sun.nio.ch", "java.lang", "java.lang.reflect"}) {
            if (!base.isOpen(name, chronicle)) {
                missing.append(" --add-opens java.base/").append(name).append("=ALL-UNNAMED");
            }
        }
        if (!missing.isEmpty()) {
            throw new MailboxException(
                    "Chronicle Queue needs JVM flags; put it on the class path, and start java with" + missing);
        }
    }

    static MailboxException failure(String action, Path directory, Exception cause) {
        return cause instanceof MailboxException known
                ? known
                : new MailboxException("cannot " + action + " the journal " + directory + ": " + cause, cause);
    }
}
