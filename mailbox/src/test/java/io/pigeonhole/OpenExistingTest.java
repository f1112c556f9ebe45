package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class OpenExistingTest {
    @Test
    void aMistypedNameIsAnErrorAndCreatesNothing(@TempDir Path root) {
        Path typo = root.resolve("parent").resolve("odrers");
        assertNoKindIsFound(typo);
        assertFalse(Files.exists(typo.getParent()));
    }

    @Test
    void anEmptyDirectoryStaysEmpty(@TempDir Path root) throws IOException {
        assertNoKindIsFound(root);
        try (Stream<Path> entries = Files.list(root)) {
            assertEquals(0, entries.count());
        }
    }

    @Test
    void whatExistsOpensWithItsOwnOptions(@TempDir Path root) {
        Mailbox.open(root.resolve("m"), MailboxOptions.defaults().withSenders(3))
                .close();
        Service.open(root.resolve("s"), ServiceOptions.defaults().withCallers(4))
                .close();
        Topic.open(root.resolve("t"), TopicOptions.defaults().withSubscribers(5))
                .close();
        try (Mailbox mailbox = Mailbox.openExisting(root.resolve("m"));
                Service service = Service.openExisting(root.resolve("s"));
                Topic topic = Topic.openExisting(root.resolve("t"))) {
            assertEquals(3, mailbox.options().senders());
            assertEquals(4, service.options().callers());
            assertEquals(5, topic.options().subscribers());
        }
    }

    @Test
    void anotherKindIsNamed(@TempDir Path root) {
        Service.open(root).close();
        MailboxException e = assertThrows(MailboxException.class, () -> Topic.openExisting(root));
        assertTrue(e.problem().contains("is a service, not a topic"), e.problem());
    }

    private static void assertNoKindIsFound(Path path) {
        assertNotFound("there is no mailbox at " + path, () -> Mailbox.openExisting(path));
        assertNotFound("there is no service at " + path, () -> Service.openExisting(path));
        assertNotFound("there is no topic at " + path, () -> Topic.openExisting(path));
    }

    private static void assertNotFound(String problem, Executable open) {
        MailboxException e = assertThrows(MailboxException.class, open);
        assertEquals(Reason.NOT_FOUND, e.reason());
        assertEquals(problem, e.problem());
    }
}
