package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.junit.jupiter.api.Test;

/** Java has several ways to drop a process's file locks without a word. Only another process can see it happen. */
class LocksTest extends MailboxFixture {
    @Test
    void anInterruptedThreadOpensSendsAndProbesWithoutLosingALock() {
        Sender sender = mailbox.sender("gateway");
        Receiver receiver = mailbox.receiver();
        Thread.currentThread().interrupt();
        try (Mailbox again = Mailbox.open(box);
                Mailbox fresh = Mailbox.open(temp.resolve("fresh"))) {
            Texts.send(again.sender(), "through");
            Texts.send(fresh.sender(), "created");
            assertTrue(sender.hasReceiver());
            assertEquals(List.of("through"), Texts.drain(receiver));
        } finally {
            assertTrue(Thread.interrupted());
        }
        assertStillHeld();
    }

    @Test
    void aSecondOpenByASymbolicLinkAndARefusedDelete() throws IOException {
        mailbox.sender("gateway");
        mailbox.receiver();
        Path link = Files.createSymbolicLink(temp.resolve("link"), box);
        try (Mailbox again = Mailbox.open(link)) {
            assertThrows(MailboxBusyException.class, again::receiver);
        }
        assertThrows(MailboxBusyException.class, () -> Mailbox.delete(link));
        assertStillHeld();
    }

    @Test
    void aSecondOpenByAClassLoaderThatIsThenDropped() throws Exception {
        mailbox.sender("gateway");
        mailbox.receiver();
        openInAnotherLoader(box).close();
        System.gc();
        assertStillHeld();
        mailbox.close();
        Await.until("no descriptor of the locks is left", () -> descriptorsOf(box.resolve("locks")) == 0);
    }

    @Test
    void classLoadersThatHaveClosedAreCollectedWhileAnotherKeepsTheMailboxOpen() {
        List<String> eagerly = List.of("-XX:SoftRefLRUPolicyMSPerMB=0", "-XX:TieredStopAtLevel=1");
        try (Child child = Child.start(new ProcessBuilder(Child.javaCommand(eagerly, Redeployer.class, box)))) {
            assertEquals("2 descriptors", child.awaitLine("collected, with "));
            assertStillHeld();
        }
    }

    static final class Redeployer {
        public static void main(String[] args) throws Exception {
            Mailbox mailbox = Mailbox.open(Path.of(args[0]));
            mailbox.sender("gateway");
            mailbox.receiver();
            Map<ClassLoader, Boolean> loaders = new WeakHashMap<>();
            for (int i = 0; i < 10; i++) {
                try (AutoCloseable other = openInAnotherLoader(mailbox.path())) {
                    loaders.put(other.getClass().getClassLoader(), true);
                }
            }
            Await.until("the loaders are collected", () -> {
                System.gc();
                return loaders.isEmpty();
            });
            System.out.println("collected, with " + descriptorsOf(mailbox.path().resolve("locks")) + " descriptors");
            System.in.read();
        }
    }

    @Test
    void classLoadersShareAMailboxOnARuntimeOfJavaBaseAlone() {
        List<String> bare = List.of("--limit-modules=java.base", "-XX:TieredStopAtLevel=1");
        try (Child child = Child.start(new ProcessBuilder(Child.javaCommand(bare, Visitor.class, box)))) {
            child.awaitLine("closed");
            assertStillHeld();
        }
    }

    static final class Visitor {
        public static void main(String[] args) throws Exception {
            Mailbox mailbox = Mailbox.open(Path.of(args[0]));
            mailbox.sender("gateway");
            mailbox.receiver();
            openInAnotherLoader(mailbox.path()).close();
            System.gc();
            System.out.println("closed");
            System.in.read();
        }
    }

    @Test
    void theModuleNeedsNoMoreOfTheJdkThanItsFirstRelease() throws Exception {
        URL classes = Mailbox.class.getProtectionDomain().getCodeSource().getLocation();
        var module = ModuleFinder.of(Path.of(classes.toURI())).find("io.pigeonhole");
        List<String> needed = module.orElseThrow().descriptor().requires().stream()
                .filter(required -> !required.modifiers().contains(Requires.Modifier.STATIC))
                .map(Requires::name)
                .filter(name -> name.startsWith("java.") || name.startsWith("jdk."))
                .toList();
        assertEquals(List.of("java.base"), needed);
    }

    @Test
    void aClassLoaderThatIsDroppedWithoutClosing() {
        List<String> eagerly = List.of("-XX:SoftRefLRUPolicyMSPerMB=0");
        try (Child child = Child.start(new ProcessBuilder(Child.javaCommand(eagerly, Undeployer.class, box)))) {
            child.awaitLine("collected");
            assertStillHeld();
        }
    }

    static final class Undeployer {
        public static void main(String[] args) throws Exception {
            Mailbox mailbox = Mailbox.open(Path.of(args[0]));
            mailbox.sender("gateway");
            mailbox.receiver();
            openInAnotherLoader(mailbox.path());
            for (int i = 0; i < 3; i++) {
                System.gc();
            }
            System.out.println("collected");
            System.in.read();
        }
    }

    @Test
    void aLockThatTheUserDroppedBecomesAnError() throws IOException {
        Sender sender = mailbox.sender("gateway");
        Receiver receiver = mailbox.receiver();
        receiver.receive(IGNORE, Duration.ofMillis(150));
        assertEquals(0, Files.readAllBytes(box.resolve("locks")).length);
        try (Peer peer = new Peer(box).run("sender gateway", "receiver")) {
            peer.process.tell("select");
            peer.process.awaitLine("asleep");
            assertFails(MailboxException.class, () -> sender.send(new byte[1]), "lost its lock");
            assertFails(MailboxException.class, () -> receiver.poll(IGNORE), "lost its lock");
            mailbox.close();
            assertTrue(Files.exists(box.resolve("bell")));
            try (Mailbox again = Mailbox.open(box)) {
                Texts.send(again.sender(), "unharmed");
            }
            assertEquals("[unharmed]", peer.process.awaitLine("= "));
        }
    }

    private static AutoCloseable openInAnotherLoader(Path box) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":", -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Class<?> type = loader.loadClass(Mailbox.class.getName());
        var other = (AutoCloseable) type.getMethod("open", Path.class).invoke(null, box);
        assertNotEquals(Mailbox.class, other.getClass());
        Object sender = type.getMethod("sender").invoke(other);
        assertEquals(true, sender.getClass().getMethod("hasReceiver").invoke(sender));
        return other;
    }

    private void assertStillHeld() {
        try (Peer peer = new Peer(box)) {
            assertMentions(peer.ask("receiver"), "live receiver");
            assertMentions(peer.ask("sender gateway"), "already named");
        }
    }

    private static int descriptorsOf(Path file) {
        int count = 0;
        for (String descriptor : Path.of("/proc/self/fd").toFile().list()) {
            try {
                count += Files.isSameFile(Path.of("/proc/self/fd", descriptor), file) ? 1 : 0;
            } catch (IOException closedMeanwhile) {
                // not one of ours, then
            }
        }
        return count;
    }
}
