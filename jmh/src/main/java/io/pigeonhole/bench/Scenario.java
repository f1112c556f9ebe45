package io.pigeonhole.bench;

import io.pigeonhole.bench.report.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Lanes that are compared with each other, in processes of their own. */
interface Scenario {
    String name();

    String description();

    Result run(Context context) throws IOException, InterruptedException;

    /**
     * What a run is given.
     *
     * @param scratch an empty directory in memory, which is deleted afterwards
     * @param logs where the processes' output goes
     */
    record Context(Options options, Path scratch, Path logs, Consumer<String> progress) {}
}
