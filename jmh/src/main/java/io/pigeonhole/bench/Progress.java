package io.pigeonhole.bench;

import picocli.CommandLine.Help.Ansi;

/** A line for each scenario, which a terminal also sees change. */
final class Progress {
    private final String rewind = Ansi.AUTO.enabled() ? "\r\033[K" : "";
    private final int scenarios;
    private int number;
    private String name = "";
    private long start;

    Progress(int scenarios) {
        this.scenarios = scenarios;
    }

    void begin(String name) {
        this.name = name;
        number++;
        start = System.nanoTime();
    }

    void show(String state) {
        if (!rewind.isEmpty()) {
            System.err.print(line(state));
        }
    }

    void end(String outcome) {
        System.err.println(line(outcome));
    }

    private String line(String state) {
        return "%s[%d/%d] %s, %.1f s: %s"
                .formatted(rewind, number, scenarios, name, (System.nanoTime() - start) / 1e9, state);
    }
}
