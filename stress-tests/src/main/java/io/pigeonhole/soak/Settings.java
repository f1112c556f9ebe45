package io.pigeonhole.soak;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The command line of the soak. */
record Settings(long seed, int kills, long messages, boolean calls, boolean topic) {
    static final String USAGE = """
            usage: soak [--seed N] [--kills N] [--messages N | --calls N | --published N]
              --seed      replays a schedule of kills and stops (default: random)
              --kills     how many processes to kill (default: 100)
              --messages  how many messages to handle, at least (default: 10,000,000)
              --calls     soak a service instead, for at least this many calls
              --published soak a topic instead, for at least this many messages""";

    private static final int MAX_KILLS = 1_000_000;
    private static final long MAX_MESSAGES = 1_000_000_000_000L;

    static Settings parse(String... args) {
        Deque<String> words = new ArrayDeque<>();
        for (String arg : args) {
            words.addAll(List.of(arg.split("=", 2)));
        }
        long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
        long kills = 100;
        long messages = 10_000_000;
        boolean calls = false;
        boolean topic = false;
        while (!words.isEmpty()) {
            String option = words.remove();
            switch (option) {
                case "--seed" -> seed = number(option, words, Long.MIN_VALUE, Long.MAX_VALUE);
                case "--kills" -> kills = number(option, words, 0, MAX_KILLS);
                case "--messages" -> messages = number(option, words, 1, MAX_MESSAGES);
                case "--calls" -> {
                    messages = number(option, words, 1, CallLedger.MAX_CALLS);
                    calls = true;
                }
                case "--published" -> {
                    messages = number(option, words, 1, MAX_MESSAGES);
                    topic = true;
                }
                default -> throw new IllegalArgumentException("unknown option '" + option + "'");
            }
        }
        if (calls && topic) {
            throw new IllegalArgumentException("give --calls or --published, not both");
        }
        return new Settings(seed, (int) kills, messages, calls, topic);
    }

    private static long number(String option, Deque<String> words, long min, long max) {
        String word = words.isEmpty() ? "" : words.remove();
        long number;
        try {
            number = Long.parseLong(word.replaceAll("[,_]", ""));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(option + " needs a whole number, not '" + word + "'", e);
        }
        if (number < min || number > max) {
            throw new IllegalArgumentException(option + " must be from " + min + " to " + max + ", not " + number);
        }
        return number;
    }
}
