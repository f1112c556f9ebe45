package io.pigeonhole.aeron;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Message;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Loopback;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Two ends on loopback, which the test's own thread polls, so that it decides what each has done. */
abstract class BridgeFixture {
    final String nearAddress = Loopback.freeAddress();
    final String farAddress = Loopback.freeAddress();
    final BridgeOptions nearOptions = BridgeOptions.of(nearAddress, farAddress);
    final BridgeOptions farOptions = BridgeOptions.of(farAddress, nearAddress);

    @TempDir
    Path directory;

    private final List<AutoCloseable> opened = new ArrayList<>();

    @AfterEach
    void closeAll() {
        Collections.reverse(opened);
        CloseHelper.closeAll(opened);
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        return resource;
    }

    /** Polls every end that is open. */
    void pollUntil(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            for (AutoCloseable each : opened) {
                if (each instanceof Bridge bridge) {
                    bridge.poll();
                }
            }
            return condition.getAsBoolean();
        });
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(Message message) {
        return new String(message.toByteArray(), UTF_8);
    }
}
