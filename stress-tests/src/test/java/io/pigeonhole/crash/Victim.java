package io.pigeonhole.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;

/** The process that a {@link Debugger} halts. It runs one script on each stage that it reads, in a new thread. */
final class Victim {
    private Victim() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Script script = (Script) Class.forName(args[0]).getField(args[1]).get(null);
        for (int i = 2; i < args.length; i++) {
            Class.forName(args[i]); // a breakpoint needs its class
        }
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Stage stage = new Stage(Path.of(line));
            new Thread(() -> run(script, stage)).start();
        }
    }

    static void stepThrough(Runnable steps) {
        beforeSteps();
        steps.run();
        afterSteps();
    }

    private static void run(Script script, Stage stage) {
        try {
            script.run(stage);
            afterScript();
        } catch (RuntimeException | Error e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    // The debugger has a breakpoint in each of these.

    private static void beforeSteps() {}

    private static void afterSteps() {}

    private static void afterScript() {}
}
