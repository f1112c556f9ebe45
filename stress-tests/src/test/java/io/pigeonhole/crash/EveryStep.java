package io.pigeonhole.crash;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a script afresh for each of its steps: halted before the first, before the second, and so on to its end. */
final class EveryStep<S extends Enum<S> & Script> {
    private record Run(String where, Scene scene) {
        void check(Runnable check) {
            try {
                check.run();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(where + ": " + e, e);
            }
        }
    }

    private final S script;
    private final Path directory;
    private final Function<Stage, Scene> scenes;
    private final List<String> steps = new ArrayList<>();
    private int nextCount;
    private boolean more = true;

    EveryStep(S script, Path directory, Function<Stage, Scene> scenes) {
        this.script = script;
        this.directory = directory;
        this.scenes = scenes;
    }

    /** Many threads halt in one JVM, each at its own step in its own mailbox, and one SIGKILL ends them all. */
    EveryStep<S> kill() throws Exception {
        while (more) {
            List<Scene> open = new ArrayList<>();
            try (Debugger victim = new Debugger(script, StepKind.EFFECTS)) {
                List<Run> halted = new ArrayList<>();
                do {
                    Stage stage = nextStage();
                    Scene scene = scenes.apply(stage);
                    open.add(scene);
                    halted.add(haltAtNextStep(victim, stage, scene));
                } while (more && !victim.blocksOtherThreads());
                victim.kill();
                halted.forEach(run -> run.check(run.scene::afterKill));
            } finally {
                open.forEach(Scene::close);
            }
        }
        return this;
    }

    /** The debugger finds the step, and SIGSTOP then stops the whole process there. */
    EveryStep<S> stop() throws Exception {
        List<StepKind> kinds = Stream.concat(StepKind.EFFECTS.stream(), StepKind.LOOKS.stream())
                .toList();
        try (Debugger victim = new Debugger(script, kinds);
                Child shell = Child.start(new ProcessBuilder("sh"))) {
            while (more) {
                Stage stage = nextStage();
                try (Scene scene = scenes.apply(stage)) {
                    Run run = haltAtNextStep(victim, stage, scene);
                    signal(shell, "STOP", victim);
                    run.check(scene::whileStopped);
                    signal(shell, "CONT", victim);
                    try {
                        victim.finish();
                    } catch (AssertionError e) {
                        throw new AssertionError(run.where + ": " + e.getMessage(), e);
                    }
                    run.check(scene::afterResume);
                }
            }
        }
        return this;
    }

    /** Fails unless the run found as many steps as it must have, among them one in each of these methods. */
    void assertFound(int atLeast, String... methods) {
        System.out.println(script + ": " + steps.size() + " steps");
        assertTrue(steps.size() >= atLeast, "too few steps: " + steps);
        for (String method : methods) {
            assertTrue(steps.contains(method), method + " is not among " + steps);
        }
    }

    private Stage nextStage() throws IOException {
        return new Stage(Files.createDirectory(directory.resolve(Integer.toString(steps.size()))));
    }

    /**
     * A patrol that falls due adds steps to one run and not to the next, so counting alone could pass over a method's only
     * call. No run therefore passes a method in which none has halted.
     */
    private Run haltAtNextStep(Debugger victim, Stage stage, Scene scene) throws Exception {
        more = victim.runTo(nextCount, steps, stage, scene);
        nextCount = Math.max(nextCount, victim.taken() + 1);
        steps.add(victim.step());
        return new Run(script + " before step " + (victim.taken() + 1) + ", " + victim.where(), scene);
    }

    /** One shell for all the signals spares two forks at each step. */
    private static void signal(Child shell, String name, Debugger victim) {
        shell.tell("kill -" + name + " " + victim.pid() + " && echo sent");
        shell.awaitLine("sent");
    }
}
