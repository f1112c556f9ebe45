package io.pigeonhole.stress;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;

/** The mailbox's own {@code CloseGuard}, with its private parts, around something that counts how often it is released. */
final class ShippedCloseGuard {
    private static final Class<?> GUARDED;
    private static final MethodHandle NEW;
    private static final MethodHandle ENTER;
    private static final MethodHandle EXIT;
    private static final MethodHandle CLOSE;
    private static final MethodHandle RELEASE;
    private static final VarHandle BUSY;
    private static final VarHandle CLOSED;

    static {
        try {
            Class<?> guard = Class.forName("io.pigeonhole.internal.liveness.CloseGuard");
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(guard, MethodHandles.lookup());
            MethodType noArguments = MethodType.methodType(void.class);
            MethodType onObject = MethodType.methodType(void.class, Object.class);
            GUARDED = Class.forName("io.pigeonhole.internal.liveness.Guarded");
            NEW = lookup.findConstructor(guard, MethodType.methodType(void.class, GUARDED, String.class));
            ENTER = lookup.findVirtual(guard, "enter", noArguments).asType(onObject);
            EXIT = lookup.findVirtual(guard, "exit", noArguments).asType(onObject);
            CLOSE = lookup.findVirtual(guard, "close", noArguments).asType(onObject);
            RELEASE = lookup.findVirtual(guard, "release", noArguments).asType(onObject);
            BUSY = lookup.findVarHandle(guard, "busy", boolean.class);
            CLOSED = lookup.findVarHandle(guard, "closed", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final AtomicInteger released = new AtomicInteger();
    private final Object guard;

    ShippedCloseGuard() {
        Object guarded =
                Proxy.newProxyInstance(GUARDED.getClassLoader(), new Class<?>[] {GUARDED}, (proxy, method, args) -> {
                    if (method.getName().equals("release")) {
                        released.incrementAndGet();
                    }
                    return "a counter";
                });
        try {
            guard = NEW.invoke(guarded, " is busy");
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    int timesReleased() {
        return released.get();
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
        CLOSED.setVolatile(guard, true);
        if (!(boolean) BUSY.getVolatile(guard)) {
            call(RELEASE);
        }
    }

    /** Returns false if the guard refuses. */
    private boolean call(MethodHandle method) {
        try {
            method.invokeExact(guard);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
