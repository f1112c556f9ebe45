package io.pigeonhole.internal.directory;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an opener has said about a directory. Its {@code toString} lists the stated options for errors. */
public interface Wanted<G> {
    /** Stands for a number that the opener has left open. */
    int UNSTATED = 0;

    /** What a new file gets. */
    G geometry();

    /** Whether an existing file will do. */
    boolean accepts(G existing);

    /** The Unix group to share with, or null to keep a new directory private and accept any that exists. */
    @Nullable
    String group();

    /** The stated options, by the names of their accessors. */
    Map<String, String> details();

    /** The group and those of these numbers that were stated, as {@link #details}. */
    default Map<String, String> detailsOf(Map<String, Integer> numbers) {
        Map<String, String> details = new HashMap<>();
        numbers.forEach((name, number) -> {
            if (number != UNSTATED) {
                details.put(name, number.toString());
            }
        });
        String group = group();
        if (group != null) {
            details.put("unixGroup", group);
        }
        return details;
    }
}
