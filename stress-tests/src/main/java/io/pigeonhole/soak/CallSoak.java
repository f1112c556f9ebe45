package io.pigeonhole.soak;

import io.pigeonhole.Mailbox;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The soak of a service: three callers with random timeouts, and a responder. No cell is spare. */
final class CallSoak {
    private static final ServiceOptions OPTIONS = ServiceOptions.defaults()
            .withCallers(CallLedger.CALLERS)
            .withMaxMessageBytes(CallWorker.MAX_WORDS * Long.BYTES);

    private CallSoak() {}

    static boolean run(Settings settings) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Mailbox.defaultDirectory(), "soak-");
        Path service = directory.resolve("service");
        Path ledgerFile = directory.resolve("ledger");
        Service.open(service, OPTIONS).close();
        CallLedger ledger = CallLedger.create(ledgerFile);
        Crew crew = new Crew(CallWorker.class, service, ledgerFile);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            crew.close();
            Service.delete(service);
            Soak.delete(ledgerFile);
            Soak.delete(directory);
        }));

        Supervisor supervisor = new Supervisor(settings, ledger, crew);
        try {
            supervisor.run();
        } catch (IllegalStateException e) {
            System.err.println("soak: " + e.getMessage() + ", after " + supervisor + ": " + ledger.audit());
            return false;
        }
        CallLedger.Audit audit = ledger.audit();
        System.out.println(supervisor + "\n" + audit);
        return audit.isClean();
    }
}
