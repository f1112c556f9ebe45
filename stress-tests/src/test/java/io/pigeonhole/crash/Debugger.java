package io.pigeonhole.crash;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.Location;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.MethodEntryRequest;
import io.pigeonhole.testing.Child;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link Victim} in a JVM of its own, whose threads can be halted before any step of the shipped code. */
final class Debugger implements AutoCloseable {
    /** The nth call of a method in a run, and where it comes from. */
    record Call(Method method, int nth, String where) {
        @Override
        public String toString() {
            return where;
        }
    }

    /** Calls whose innermost frames are the same count as one step. */
    private static final int CHAIN = Integer.getInteger("shortage.frames", 2);

    private static final String HARNESS = "io.pigeonhole.crash.";
    private static final String LOOPBACK = "127.0.0.1";
    private static final List<String> JVM_OPTIONS =
            List.of("-Xint", "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=" + LOOPBACK + ":0");

    private final Child child;
    private final VirtualMachine vm;
    private final List<BreakpointRequest> steps = new ArrayList<>();
    private final BreakpointRequest beforeSteps;
    private final BreakpointRequest afterSteps;
    private final BreakpointRequest afterScript;
    private LocatableEvent halt;
    private int taken;

    <S extends Enum<S> & Script> Debugger(S script, List<StepKind> kinds) throws Exception {
        List<Object> args = new ArrayList<>(List.of(script.getDeclaringClass().getName(), script.name()));
        kinds.forEach(kind -> args.add(kind.type()));
        child = Child.start(new ProcessBuilder(Child.javaCommand(JVM_OPTIONS, Victim.class, args.toArray())));
        try {
            String port = child.awaitLine("Listening for transport dt_socket at address: ");
            child.awaitLine("ready");
            vm = attach(port);
            kinds.forEach(kind -> steps.addAll(breakpoints(kind)));
            beforeSteps = marker("beforeSteps");
            afterSteps = marker("afterSteps");
            afterScript = marker("afterScript");
        } catch (Exception | Error e) {
            child.kill();
            throw e;
        }
    }

    long pid() {
        return child.pid();
    }

    /**
     * Runs the script in a new thread, which takes this many steps and halts. It halts sooner at a step that is not
     * among those that it may pass.
     *
     * @return false if it had no further step, and so halted after its last
     */
    boolean runTo(int count, List<String> mayPass, Stage stage, Scene scene) throws InterruptedException {
        begin(stage);
        scene.beforeFirstStep();
        steps.forEach(EventRequest::enable);
        for (taken = 0; resume() != afterSteps && taken < count && mayPass.contains(step()); taken++) {
            scene.passing(step());
        }
        steps.forEach(EventRequest::disable);
        return halt.request() != afterSteps;
    }

    /** How many steps the last thread took before it halted. */
    int taken() {
        return taken;
    }

    /** Lets the thread that halted last run to the end of its script. */
    void finish() throws InterruptedException {
        while (resume() != afterScript) {
            assertEquals(afterSteps, halt.request());
        }
        halt.thread().resume();
    }

    /** Runs the script, and lists the shipped code's calls of these kinds: the first from each chain of callers. */
    List<Call> trace(Stage stage, List<StepKind> kinds) throws Exception {
        begin(stage);
        Map<EventRequest, StepKind> entries = new HashMap<>();
        for (StepKind kind : kinds) {
            MethodEntryRequest entry = vm.eventRequestManager().createMethodEntryRequest();
            entry.addThreadFilter(halt.thread());
            entry.addClassFilter(kind.type());
            entry.addClassExclusionFilter(HARNESS + "*");
            entry.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            entry.enable();
            entries.put(entry, kind);
        }
        Map<Method, Integer> counts = new HashMap<>();
        Map<String, Call> calls = new LinkedHashMap<>();
        while (resume() != afterSteps) {
            Method method = halt.location().method();
            if (entries.get(halt.request()).methods().matcher(method.name()).matches() && !method.isNative()) {
                int nth = counts.merge(method, 1, Integer::sum);
                if (isShipped(halt.location())
                        || isShipped(halt.thread().frame(1).location())) {
                    calls.putIfAbsent(where(CHAIN), new Call(method, nth, where()));
                }
            }
        }
        vm.eventRequestManager().deleteEventRequests(List.copyOf(entries.keySet()));
        finish();
        return List.copyOf(calls.values());
    }

    /** Runs the script, and makes one call throw the shortage's error. Returns false if that call never came. */
    boolean failAt(Call call, Shortage shortage, Stage stage) throws Exception {
        begin(stage);
        ThreadReference thread = halt.thread();
        BreakpointRequest request = breakpoint(call.method());
        request.addThreadFilter(thread);
        request.addCountFilter(call.nth());
        request.enable();
        boolean came = resume() == request;
        vm.eventRequestManager().deleteEventRequest(request);
        if (came) {
            ReferenceType type = vm.classesByName(Shortage.class.getName()).get(0);
            ObjectReference constant = (ObjectReference) type.getValue(type.fieldByName(shortage.name()));
            thread.stop((ObjectReference) constant.getValue(type.fieldByName("error")));
        }
        finish();
        return came;
    }

    /** The method that the last thread halted in, such as {@code Region.putWordRelease}. */
    String step() {
        return nameOf(halt.location());
    }

    /** The step and its callers. */
    String where() throws IncompatibleThreadStateException {
        return where(6);
    }

    private String where(int depth) throws IncompatibleThreadStateException {
        List<String> calls = new ArrayList<>();
        for (var frame : halt.thread().frames(0, Math.min(depth, halt.thread().frameCount()))) {
            calls.add(nameOf(frame.location()) + ":" + frame.location().lineNumber());
        }
        return String.join(" < ", calls);
    }

    /** Whether the last thread holds a monitor that is not one mailbox's own, so that the next might wait for it. */
    boolean blocksOtherThreads() throws IncompatibleThreadStateException {
        return halt.thread().ownedMonitors().stream()
                .anyMatch(monitor -> !monitor.referenceType().name().startsWith("io.pigeonhole."));
    }

    /** Sends SIGKILL, and waits until the process is gone. */
    void kill() {
        child.kill();
    }

    @Override
    public void close() {
        kill();
    }

    private void begin(Stage stage) throws InterruptedException {
        child.tell(stage.directory().toString());
        assertEquals(beforeSteps, awaitHalt());
    }

    private static boolean isShipped(Location location) {
        String type = location.declaringType().name();
        return type.startsWith("io.pigeonhole.") && !type.startsWith(HARNESS);
    }

    private EventRequest resume() throws InterruptedException {
        ThreadReference thread = halt.thread();
        thread.resume();
        return awaitHalt();
    }

    private EventRequest awaitHalt() throws InterruptedException {
        while (true) {
            EventSet events = vm.eventQueue().remove(PATIENCE.toMillis());
            if (events == null) {
                throw new AssertionError("the victim hangs, after " + child.lines());
            }
            for (Event event : events) {
                if (event instanceof LocatableEvent breakpoint) {
                    halt = breakpoint;
                    return breakpoint.request();
                } else if (event instanceof VMDisconnectEvent) {
                    throw new AssertionError("the victim ended with " + child.awaitSuccess());
                }
            }
        }
    }

    private List<BreakpointRequest> breakpoints(StepKind kind) {
        List<BreakpointRequest> found = new ArrayList<>();
        for (Method method : vm.classesByName(kind.type()).get(0).methods()) {
            if (kind.methods().matcher(method.name()).matches() && !method.isPrivate() && !method.isNative()) {
                found.add(breakpoint(method));
            }
        }
        assertFalse(found.isEmpty(), "no method matches " + kind);
        return found;
    }

    private BreakpointRequest marker(String name) {
        BreakpointRequest request = breakpoint(vm.classesByName(Victim.class.getName())
                .get(0)
                .methodsByName(name)
                .get(0));
        request.enable();
        return request;
    }

    private BreakpointRequest breakpoint(Method method) {
        BreakpointRequest request = vm.eventRequestManager().createBreakpointRequest(method.location());
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        return request;
    }

    private static String nameOf(Location location) {
        String type = location.declaringType().name();
        return type.substring(type.lastIndexOf('.') + 1) + "."
                + location.method().name();
    }

    private static VirtualMachine attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketAttach"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue(LOOPBACK);
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }
}
