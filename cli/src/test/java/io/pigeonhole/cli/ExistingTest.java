package io.pigeonhole.cli;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExistingTest extends CommandFixture {
    @ParameterizedTest
    @CsvSource({"send, mailbox", "receive, mailbox", "publish, topic", "subscribe, topic"})
    void aMistypedNameIsAnErrorAndCreatesNothing(String command, String kind) throws IOException {
        pigeonhole(command, "ordres", "--existing", "--timeout", 0)
                .says(5, "there is no " + kind, "ordres", "pigeonhole list");
        assertNoFiles();
    }

    @Test
    void statedOptionsMustStillMatch() {
        leave("gateway", "buy");
        pigeonhole("send", "orders", "--existing", "--senders", 2).says(1, "--senders 2");
    }
}
