package io.pigeonhole.cli.adapters;

import static java.util.stream.Collectors.joining;

import io.pigeonhole.cli.console.Failure;
import java.util.Locale;
import java.util.stream.Stream;

/** An option's word as a constant: {@code every-second} for {@code EVERY_SECOND}. */
final class Choices {
    private Choices() {}

    @SafeVarargs
    static <E extends Enum<E>> E parse(String option, String word, E... choices) {
        for (E choice : choices) {
            if (wordFor(choice).equalsIgnoreCase(word)) {
                return choice;
            }
        }
        String words = Stream.of(choices).map(Choices::wordFor).collect(joining(", "));
        throw Failure.usage(option + " must be one of " + words + ", not '" + word + "'");
    }

    private static String wordFor(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
