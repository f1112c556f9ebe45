package io.pigeonhole.languages;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.Arguments;

/** Lends peers to a test. Those that outlive a test that passed serve the next, which saves starting a process. */
@Timeout(600) // the first test of each language builds it
abstract class PeerFixture {
    static final String PAIRS = "io.pigeonhole.languages.PeerFixture#pairs";

    private static final List<Peer> IDLE = new ArrayList<>();

    private final List<Peer> lent = new ArrayList<>();

    @TempDir
    Path temp;

    @RegisterExtension
    final AfterEachCallback takeBack = context -> {
        if (context.getExecutionException().isPresent()) {
            lent.forEach(Peer::kill);
        }
        IDLE.addAll(lent.stream().filter(Peer::isAlive).toList());
        lent.stream().filter(Peer::isAlive).forEach(peer -> peer.run("close"));
    };

    @AfterAll
    static void killPeers() {
        IDLE.forEach(Peer::kill);
        IDLE.clear();
    }

    static Stream<Arguments> pairs() {
        return Arrays.stream(Language.values())
                .flatMap(first -> Arrays.stream(Language.values()).map(second -> Arguments.of(first, second)));
    }

    Peer peer(Language language) {
        Peer peer = IDLE.stream()
                .filter(idle -> idle.language == language)
                .findFirst()
                .orElseGet(() -> new Peer(language));
        IDLE.remove(peer);
        lent.add(peer);
        return peer;
    }

    /** What {@code stream} writes, as {@link #withoutPositions} leaves it. */
    static List<String> streamed(String sender, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> sender + " tag " + i + " length " + 37 * i % 1000)
                .toList();
    }

    static List<String> withoutPositions(List<String> messages) {
        return messages.stream().map(text -> text.replaceFirst("@\\d+", "")).toList();
    }
}
