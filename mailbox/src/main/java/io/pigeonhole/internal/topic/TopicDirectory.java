package io.pigeonhole.internal.topic;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.Directory;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.protocol.topic.Damage;
import java.io.IOException;
import java.nio.file.Path;

/** A directory as a topic. Role 0 is the publisher's, and role 1 + i is seat i's. */
public final class TopicDirectory extends Directory<TopicGeometry, TopicFiles> implements Damage {
    public static final int PUBLISHER_ROLE = 0;

    public TopicDirectory(Path path) {
        super(Kind.TOPIC, path);
    }

    public static int roleOf(int seat) {
        return 1 + seat;
    }

    @Override
    public MailboxException damaged(String part) {
        return new MailboxException(path + " is damaged: " + part + " cannot be right; close the topic in every"
                + " process, and delete it to start afresh");
    }

    @Override
    protected TopicGeometry readGeometry(Region header) {
        return TopicGeometry.read(header);
    }

    @Override
    protected TopicFiles opened(DataFile<TopicGeometry> data, LockFile lockFile) throws IOException {
        return new TopicFiles(this, data, lockFile);
    }
}
