package io.pigeonhole.launch;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Sender;
import io.pigeonhole.agrona.BufferViews;
import io.pigeonhole.agrona.ReceiverAgent;
import io.pigeonhole.chronicle.BytesViews;
import io.pigeonhole.testing.Child;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.BytesMarshallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each adapter asks of a real JVM. It has its own package so that its programs can use the modules. */
class FlagsTest {
    private static final String RUNTIME_DEPENDENCY =
            ".*/((layout|mailbox|chronicle)/target/[^/]+|(pigeonhole-(layout|mailbox)|agrona|chronicle|slf4j)-[^/]+jar)";

    @TempDir
    Path box;

    @ParameterizedTest
    @CsvSource({
        "UsesAgrona,    false, --add-exports java.base/jdk.internal.misc=ALL-UNNAMED",
        "UsesAgrona,    true,  --add-exports java.base/jdk.internal.misc=org.agrona",
        "UsesChronicle, false, --add-opens java.base/java.lang.reflect=ALL-UNNAMED",
        "UsesChronicle, true,  --add-opens java.base/java.lang.reflect=chronicle.core"
    })
    void anAdapterNamesItsFlagAndWorksWithThatAlone(String program, boolean modular, String flag) throws Exception {
        Class<?> main = Class.forName(FlagsTest.class.getName() + "$" + program);
        try (Child without = start(main, modular)) {
            String error = without.awaitLine("Exception in thread \"main\" io.pigeonhole.MailboxException: ");
            assertTrue(error.endsWith("start java with " + flag), error);
            assertEquals(1, without.awaitExit());
        }
        try (Child with = start(main, modular, flag.split(" "))) {
            assertEquals("hello", with.awaitLine("got "));
            with.awaitSuccess();
        }
    }

    @Test
    void theCoreAndTheAgentNeedNoFlagAndNeverLoadChronicle() {
        try (Child child = start(UsesCore.class, false, "-verbose:class")) {
            List<String> lines = child.awaitSuccess();
            assertTrue(lines.contains("got 3 bytes"));
            assertTrue(lines.stream().anyMatch(line -> line.contains(" io.pigeonhole.Receiver source:")));
            assertEquals(
                    List.of(),
                    lines.stream()
                            .filter(line -> line.matches(".* (net\\.openhft|org\\.slf4j)\\..*"))
                            .toList());
        }
    }

    private Child start(Class<?> main, boolean modular, String... flags) {
        List<String> command = new ArrayList<>(Child.javaCommand(List.of(flags), main, box));
        if (modular) {
            int at = command.indexOf("-cp");
            String[] classPath = command.get(at + 1).split(File.pathSeparator, -1);
            String testClasses = classPath[0];
            String modulePath = Stream.of(classPath)
                    .skip(1)
                    .filter(entry -> entry.matches(RUNTIME_DEPENDENCY))
                    .collect(joining(File.pathSeparator));
            command.set(at + 1, testClasses);
            // The limit hides the JDK's other modules, as a modular program's launch would.
            command.addAll(
                    at,
                    List.of(
                            "--module-path=" + modulePath,
                            "--add-modules=io.pigeonhole.chronicle",
                            "--limit-modules=io.pigeonhole.chronicle"));
        }
        return Child.start(new ProcessBuilder(command));
    }

    static final class UsesCore {
        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                mailbox.sender().send(new byte[3]);
                new ReceiverAgent(
                                "core", mailbox.receiver(), m -> System.out.println("got " + m.length() + " bytes"), 1)
                        .doWork();
            }
        }
    }

    static final class UsesAgrona {
        public static void main(String[] args) {
            BufferViews views = new BufferViews();
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                Claim claim = mailbox.sender().tryClaim(0, 32);
                claim.commit(views.of(claim).putStringUtf8(0, "hello"));
                mailbox.receiver()
                        .poll(m -> System.out.println("got " + views.of(m).getStringUtf8(0)));
            }
        }
    }

    static final class UsesChronicle implements BytesMarshallable {
        private String text = "";

        public static void main(String[] args) {
            BytesViews views = new BytesViews();
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Sender sender = mailbox.sender()) {
                UsesChronicle greeting = new UsesChronicle();
                greeting.text = "hello";
                views.trySend(sender, 0, greeting, 32);
                mailbox.receiver().poll(m -> System.out.println("got " + views.read(m, new UsesChronicle()).text));
            }
        }
    }
}
