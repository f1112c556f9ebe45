package io.pigeonhole.group;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two ranks for each test, played by one thread. */
abstract class PairFixture {
    static final byte[] NOTHING = {};

    @TempDir
    Path temp;

    final byte[] buffer = new byte[1024];
    Ranks ranks;
    Group alice;
    Group bob;

    abstract GroupOptions options();

    @BeforeEach
    void join() {
        ranks = new Ranks(temp.resolve("group"), 2, options());
        alice = ranks.get(0);
        bob = ranks.get(1);
    }

    @AfterEach
    void close() {
        ranks.close();
    }
}
