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
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.BytesMarshallable;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each adapter asks of a real JVM. It has its own package so that its programs can use the modules. */
class FlagsTest {
    private static final String RUNTIME_DEPENDENCY =
            ".*/((layout|mailbox|chronicle)/target/[^/]+|(pigeonhole-(layout|mailbox)|agrona|chronicle|slf4j)-[^/]+jar)";

    private static final boolean AGRONA_1 =
            DirectBuffer.class.getPackage().getImplementationVersion().startsWith("1.");

    @TempDir
    Path box;

    @TempDir
    Path jars;

    @ParameterizedTest
    @CsvSource({
        "UsesAgrona,    false, --add-exports java.base/jdk.internal.misc=ALL-UNNAMED",
        "UsesAgrona,    true,  --add-exports java.base/jdk.internal.misc=org.agrona",
        "UsesChronicle, false, --add-opens java.base/java.lang.reflect=ALL-UNNAMED",
        "UsesChronicle, true,  --add-opens java.base/java.lang.reflect=chronicle.core"
    })
    void anAdapterNamesItsFlagAndWorksWithThatAlone(String program, boolean modular, String flag) throws Exception {
        Class<?> main = Class.forName(FlagsTest.class.getName() + "$" + program);
        if (program.equals("UsesAgrona") && AGRONA_1) {
            try (Child child = start(main, modular)) {
                assertEquals(List.of("got hello"), child.awaitSuccess(), "Agrona 1 needs no flag");
            }
            return;
        }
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
    void theCoreAndTheAgentNeedNoFlagAndNeverLoadChronicle() throws IOException {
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

    @ParameterizedTest
    @CsvSource({
        "UsesAgrona,    org.agrona.DirectBuffer,           1.20.0,    Agrona 1.20.0 is too old",
        "UsesChronicle, net.openhft.chronicle.bytes.Bytes, 2.25ea16, Chronicle Bytes 2.25ea16 is too old"
    })
    void anAdapterRefusesAnOlderLibraryByName(String program, Class<?> inLibrary, String version, String words)
            throws Exception {
        Path jar = Path.of(
                inLibrary.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path older = Files.copy(jar, jars.resolve("older.jar"));
        try (FileSystem zip = FileSystems.newFileSystem(older)) {
            Path manifest = zip.getPath(JarFile.MANIFEST_NAME);
            Files.writeString(
                    manifest, Files.readString(manifest).replaceAll("(?<=Implementation-Version: ).*", version));
        }
        List<String> command =
                Child.javaCommand(List.of(), Class.forName(FlagsTest.class.getName() + "$" + program), box);
        command.replaceAll(argument -> argument.replace(jar.toString(), older.toString()));
        try (Child child = Child.start(new ProcessBuilder(command))) {
            String error = child.awaitLine("Exception in thread \"main\" io.pigeonhole.MailboxException: ");
            assertTrue(error.startsWith(words + "; upgrade"), error);
        }
    }

    private Child start(Class<?> main, boolean modular, String... flags) throws IOException {
        List<String> command = new ArrayList<>(Child.javaCommand(List.of(flags), main, box));
        if (modular) {
            int at = command.indexOf("-cp");
            String[] classPath = command.get(at + 1).split(File.pathSeparator, -1);
            String testClasses = classPath[0];
            String modulePath = Stream.of(classPath)
                    .skip(1)
                    .filter(entry -> entry.matches(RUNTIME_DEPENDENCY))
                    .collect(joining(File.pathSeparator));
            if (AGRONA_1) { // the empty jar that the manual asks for
                Path alias = jars.resolve("org.agrona.jar");
                new JarOutputStream(Files.newOutputStream(alias), new Manifest()).close();
                modulePath += File.pathSeparator + alias;
            }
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
