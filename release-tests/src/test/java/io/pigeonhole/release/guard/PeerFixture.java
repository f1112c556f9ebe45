package io.pigeonhole.release.guard;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts peers in one directory, and kills them after each test. The first one creates the mailbox. */
abstract class PeerFixture {
    private final List<Peer> peers = new ArrayList<>();

    @TempDir
    Path directory;

    Peer start(Version version, String... commands) {
        Peer peer = new Peer(version, directory);
        peers.add(peer);
        peer.awaitStart();
        for (String command : commands) {
            peer.call(command);
        }
        return peer;
    }

    @AfterEach
    void killPeers() {
        peers.forEach(Peer::kill);
    }
}
