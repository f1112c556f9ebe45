package io.pigeonhole.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import io.pigeonhole.call.ServiceStatus;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.ServiceGeometry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Overwrites the words of a service in use, between random steps of both sides. */
class ServiceFuzzTest {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 0);
    private static final int TRIALS = Integer.getInteger("fuzz.trials", 200);
    private static final ServiceGeometry GEOMETRY = new ServiceGeometry(2, 200);

    /** The words that a trial may damage. */
    enum Words {
        HEADER(0, 10),
        SIGNALS(1024, 4),
        CALLERS_LINE(4096, 3),
        RESPONDERS_LINE(4096 + CellState.BYTES / 2, 2),
        TRAILER((int) GEOMETRY.cellOffset(1) - Long.BYTES, 1);

        final int offset;
        final int count;

        Words(int offset, int count) {
            this.offset = offset;
            this.count = count;
        }
    }

    private int refusals;
    private long ticket;

    @ParameterizedTest
    @EnumSource
    void anyBytesGiveACallOrAMailboxException(Words words, @TempDir Path directory) throws IOException {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + TRIALS; seed++) {
            try {
                trial(words, directory.resolve("service" + seed), new SplittableRandom(seed));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(words + " with -Dfuzz.seed=" + seed + " -Dfuzz.trials=1: " + e, e);
            }
        }
        assertTrue(words == Words.RESPONDERS_LINE || refusals >= TRIALS / 20, "the damage misses: " + refusals);
    }

    private void trial(Words words, Path path, SplittableRandom random) throws IOException {
        ServiceOptions options = ServiceOptions.defaults()
                .withCallers(GEOMETRY.callers())
                .withMaxMessageBytes(GEOMETRY.maxMessageBytes());
        try (Service service = Service.open(path, options);
                FileChannel file = FileChannel.open(path.resolve("cells"), READ, WRITE)) {
            Caller victim = service.caller();
            Caller bystander = service.caller();
            Responder responder = service.responder();
            for (int round = 0; round < 8; round++) {
                int damageAt = random.nextInt(4);
                Runnable[] steps = {
                    () -> start(victim, random),
                    () -> poll(responder, random),
                    () -> responder.fail(random.nextBoolean() ? ticket : -1, "no"),
                    () -> checkBounds(victim.awaitReply(ZERO))
                };
                for (int step = 0; step < steps.length; step++) {
                    if (step == damageAt) {
                        damage(file, words, random);
                    }
                    tolerate(steps[step]);
                }
            }
            if (words != Words.HEADER && words != Words.SIGNALS) {
                assertServed(bystander, responder);
            }
            victim.close();
            responder.close();
            tolerate(() -> ServiceStatus.of(path));
            tolerate(() -> {
                try (Service again = Service.open(path)) {
                    assertServed(again.caller(), again.responder());
                }
            });
        }
    }

    private static void start(Caller caller, SplittableRandom random) {
        byte[] request = new byte[random.nextInt(GEOMETRY.maxMessageBytes() + 1)];
        caller.start(random.nextInt(4), request, 0, request.length);
    }

    /** An exception from the handler would only fail the call, so a bad request is raised as an error. */
    private void poll(Responder responder, SplittableRandom random) {
        responder.poll((request, reply) -> {
            checkBounds(request);
            if (random.nextBoolean()) {
                ticket = responder.keep();
            } else {
                reply.commit(random.nextInt(reply.capacity() + 1));
            }
        });
    }

    private static void checkBounds(Message message) {
        assertTrue(message.length() >= 0 && message.length() <= GEOMETRY.maxMessageBytes());
        assertTrue(message.slotOffset() + message.length() <= GEOMETRY.cellBytes() - Long.BYTES);
    }

    private static void assertServed(Caller caller, Responder responder) {
        caller.claim(0, 0).commit(0);
        Message reply = null;
        for (int poll = 0; poll < 100 && reply == null; poll++) {
            responder.poll((request, claim) -> claim.putInt(0, 42).commit(4));
            reply = caller.tryReply();
        }
        assertEquals(42, reply == null ? -1 : reply.getInt(0));
    }

    private static void damage(FileChannel file, Words words, SplittableRandom random) throws IOException {
        int offset = words.offset + Long.BYTES * random.nextInt(words.count);
        ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
        file.read(word, offset);
        long damaged = switch (random.nextInt(5)) {
            case 0 -> random.nextLong();
            case 1 -> random.nextInt(-1, 2);
            case 2 -> word.getLong(0) ^ (long) random.nextInt(256) << 56;
            default -> word.getLong(0) ^ 1L << random.nextInt(Long.SIZE);
        };
        file.write(word.clear().putLong(0, damaged), offset);
    }

    private void tolerate(Runnable step) {
        try {
            step.run();
        } catch (CallFailedException e) {
            refusals += e.reason() == MailboxException.Reason.OTHER ? 1 : 0;
        } catch (MailboxException e) {
            refusals++;
        } catch (IllegalStateException e) {
            assertTrue(e.getMessage().contains("call outstanding"), e::toString); // the step before it was refused
        }
    }
}
