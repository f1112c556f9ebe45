package io.pigeonhole.stress;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;

/** The mailbox's own {@code Gate}, which is private to its package, around a seat that counts how often it is vacated. */
final class ShippedGate {
    private static final Class<?> SEAT;
    private static final MethodHandle NEW;
    private static final MethodHandle ENTER;
    private static final MethodHandle EXIT;
    private static final MethodHandle CLOSE;
    private static final MethodHandle VACATE;
    private static final VarHandle BUSY;
    private static final VarHandle CLOSED;

    static {
        try {
            Class<?> gate = Class.forName("io.pigeonhole.Gate");
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(gate, MethodHandles.lookup());
            MethodType noArguments = MethodType.methodType(void.class);
            MethodType onObject = MethodType.methodType(void.class, Object.class);
            SEAT = Class.forName("io.pigeonhole.Seat");
            NEW = lookup.findConstructor(gate, MethodType.methodType(void.class, SEAT, String.class));
            ENTER = lookup.findVirtual(gate, "enter", noArguments).asType(onObject);
            EXIT = lookup.findVirtual(gate, "exit", noArguments).asType(onObject);
            CLOSE = lookup.findVirtual(gate, "close", noArguments).asType(onObject);
            VACATE = lookup.findVirtual(gate, "vacate", noArguments).asType(onObject);
            BUSY = lookup.findVarHandle(gate, "busy", boolean.class);
            CLOSED = lookup.findVarHandle(gate, "closed", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final AtomicInteger vacated = new AtomicInteger();
    private final Object gate;

    ShippedGate() {
        Object seat = Proxy.newProxyInstance(SEAT.getClassLoader(), new Class<?>[] {SEAT}, (proxy, method, args) -> {
            if (method.getName().equals("vacate")) {
                vacated.incrementAndGet();
            }
            return "a seat";
        });
        try {
            gate = NEW.invoke(seat, " is busy");
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    int timesVacated() {
        return vacated.get();
    }

    boolean tryEnter() {
        return call(ENTER);
    }

    void exit() {
        call(EXIT);
    }

    void close() {
        call(CLOSE);
    }

    /** Closes without stopping the user's thread first. */
    void closeWithoutSafepoint() {
        CLOSED.setVolatile(gate, true);
        if (!(boolean) BUSY.getVolatile(gate)) {
            call(VACATE);
        }
    }

    /** Returns false if the gate refuses. */
    private boolean call(MethodHandle method) {
        try {
            method.invokeExact(gate);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
