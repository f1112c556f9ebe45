package io.pigeonhole.crash;

/** What a {@link Victim} does. Each is a constant of an enum, so that a line of text can name it. */
interface Script {
    /** Runs in the victim. The steps that count lie in the call of {@link Victim#stepThrough}. */
    void run(Stage stage);
}
