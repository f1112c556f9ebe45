package io.pigeonhole.cli.run;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntConsumer;

/** Catches and sends Unix signals by name. The JDK's own API tells no signal from another, and sends only two. */
final class Signals {
    private Signals() {}

    /** Calls the handler with the signal's number. By reflection, as javac's warning on sun.misc cannot be silenced. */
    static void handle(String name, IntConsumer handler) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            MethodHandle onSignal = MethodHandles.filterArguments(
                    lookup.findVirtual(IntConsumer.class, "accept", MethodType.methodType(void.class, int.class))
                            .bindTo(handler),
                    0,
                    lookup.findVirtual(signalType, "getNumber", MethodType.methodType(int.class)));
            signalType
                    .getMethod("handle", signalType, handlerType)
                    .invoke(
                            null,
                            signalType.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(handlerType, onSignal));
        } catch (ReflectiveOperationException e) {
            throw new Failure("this JVM cannot catch SIG" + name + "; run it without -Xrs, and with jdk.unsupported");
        }
    }

    /** Sends a signal to those of the processes that are still alive. */
    static void send(String name, Collection<ProcessHandle> processes) {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s \"$0\" \"$@\" 2>/dev/null", name));
        processes.stream().filter(ProcessHandle::isAlive).forEach(each -> command.add(Long.toString(each.pid())));
        try {
            new ProcessBuilder(command).start().onExit().join();
        } catch (IOException e) {
            Output.note("cannot send SIG" + name + ": " + e.getMessage());
        }
    }
}
