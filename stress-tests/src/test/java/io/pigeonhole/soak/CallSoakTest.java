package io.pigeonhole.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallSoakTest {
    @TempDir
    Path directory;

    @Test
    void aShortSoakIsCleanAndLeavesNothingBehind() {
        ProcessBuilder builder = new ProcessBuilder(
                Child.javaCommand(List.of(), Soak.class, "--seed", 1, "--kills", 8, "--calls", 50_000));
        builder.environment().put("PIGEONHOLE_DIR", directory.toString());
        try (Child soak = Child.start(builder)) {
            String audit = soak.awaitLine("ran ");
            assertTrue(audit.matches(".*not run [1-9].*in doubt [1-9].*wrong 0, ran twice 0, ran after all 0"), audit);
            soak.awaitSuccess();
        }
        assertEquals(List.of(), List.of(directory.toFile().list()));
    }

    @Test
    void theAuditFindsEachFault() throws IOException {
        CallLedger ledger = CallLedger.create(directory.resolve("ledger"));
        long first = ledger.nextCall(2);
        ledger.ran(2, first);
        ledger.denied(2, ledger.nextCall(2));
        assertTrue(ledger.audit().isClean());
        ledger.ran(2, first);
        ledger.denied(2, first);
        ledger.count(CallLedger.Count.WRONG);
        assertEquals(new CallLedger.Audit(1, 2, 0, 1, 1, 1), ledger.audit());
        assertFalse(ledger.audit().isClean());
    }
}
