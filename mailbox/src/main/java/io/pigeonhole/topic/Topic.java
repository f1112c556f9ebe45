package io.pigeonhole.topic;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.directory.Standby;
import io.pigeonhole.internal.directory.Wanted;
import io.pigeonhole.internal.liveness.CloseGuards;
import io.pigeonhole.internal.topic.PublisherAttachment;
import io.pigeonhole.internal.topic.SubscriberAttachment;
import io.pigeonhole.internal.topic.SubscriptionChooser;
import io.pigeonhole.internal.topic.TopicDirectory;
import io.pigeonhole.internal.topic.TopicFiles;
import io.pigeonhole.layout.TopicGeometry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A directory in which one process on a host publishes messages for many subscribers. Whoever opens it first creates it.
 *
 * <pre>{@code
 * try (Topic quotes = Topic.open("quotes"); Subscriber subscriber = quotes.subscriber()) {
 *     subscriber.receive(m -> System.out.println(new String(m.toByteArray(), UTF_8)), Duration.ofSeconds(5));
 * }
 * try (Topic quotes = Topic.open("quotes"); Publisher publisher = quotes.publisher()) {
 *     publisher.publish("ACME 101.5".getBytes(UTF_8));
 * }
 * }</pre>
 *
 * Messages outlive processes, but not a reboot. Any thread may call any method.
 */
public final class Topic implements AutoCloseable {
    private final TopicFiles files;
    private final CloseGuards guards;

    /** Opens the files itself, so that nothing can fail once they are open. */
    private Topic(Path directory, @Nullable Wanted<TopicGeometry> wanted) {
        this.files = new TopicDirectory(directory).open(wanted);
        this.guards = files.guards;
    }

    /**
     * Opens or creates the topic of this name in the {@linkplain Mailbox#defaultDirectory default directory}.
     *
     * @param name a file name, without a slash
     * @return the open topic, which the caller closes
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException if the directory holds something else, or its files cannot be created or used
     */
    public static Topic open(String name) {
        return open(pathOf(name));
    }

    /**
     * Opens the topic in this directory, or creates it with the default options.
     *
     * @param directory the topic's own directory
     * @return the open topic, which the caller closes
     * @throws MailboxException if the directory holds something else, or its files cannot be created or used
     */
    public static Topic open(Path directory) {
        return open(directory, TopicOptions.defaults());
    }

    /**
     * Opens or creates the topic in this directory, which is best on a memory file system such as {@code /dev/shm}. A
     * new topic takes all of its memory at once.
     *
     * @param directory the topic's own directory
     * @param options what a new topic gets, and an existing one must have
     * @return the open topic, which the caller closes
     * @throws IllegalArgumentException if the Unix group does not exist
     * @throws MailboxException if a stated option differs from the topic's, the directory holds something else, or the
     *     file system has no room
     */
    public static Topic open(Path directory, TopicOptions options) {
        return new Topic(directory, options.stated);
    }

    /**
     * As {@link #open(String)}, but creates no topic, so that a mistyped name is an error.
     *
     * @param name a file name, without a slash
     * @return the open topic, which the caller closes
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException with {@link Reason#NOT_FOUND} if there is no such topic; also if the directory holds
     *     something else, or its files cannot be used
     */
    public static Topic openExisting(String name) {
        return openExisting(pathOf(name));
    }

    /**
     * As {@link #open(Path)}, but creates no topic. It accepts whatever options the topic has.
     *
     * @param directory the topic's own directory
     * @return the open topic, which the caller closes
     * @throws MailboxException with {@link Reason#NOT_FOUND} if there is no such topic; also if the directory holds
     *     something else, or its files cannot be used
     */
    public static Topic openExisting(Path directory) {
        return new Topic(directory, null);
    }

    /**
     * The directory of the topic of this name.
     *
     * @param name a file name, without a slash
     * @return a path in the {@linkplain Mailbox#defaultDirectory default directory}, whether or not the topic exists
     * @throws IllegalArgumentException if the name cannot be a file name
     * @throws MailboxException if the default directory cannot be used
     */
    public static Path pathOf(String name) {
        return Names.pathOf(Kind.TOPIC, name);
    }

    /**
     * Deletes a topic with its messages and named cursors. Other files in its directory stay, and so does the directory
     * then.
     *
     * @param directory the topic's own directory
     * @return false if there was no topic
     * @throws MailboxException if the directory holds something else, or its files cannot be deleted
     * @throws MailboxBusyException if any process has it open, this one included
     */
    public static boolean delete(Path directory) {
        return new TopicDirectory(directory).delete();
    }

    /**
     * Becomes the topic's one publisher.
     *
     * @return the publisher, for one thread at a time
     * @throws MailboxBusyException if the topic has one
     * @throws MailboxException if the topic's files are damaged, deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Publisher publisher() {
        Publisher publisher = tryPublisher();
        if (publisher == null) {
            throw files.occupied(Reason.PUBLISHER_ATTACHED, "publisher", files.memory.signals.publisherPid());
        }
        return publisher;
    }

    /**
     * Stands by until the topic has no publisher, and takes over.
     *
     * @param timeout how long to stand by
     * @return the publisher, for one thread at a time
     * @throws MailboxTimeoutException if the other publisher stays alive
     * @throws MailboxException if the thread is interrupted, or the topic's files are damaged, deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Publisher publisher(Duration timeout) {
        try (Standby standby = Standby.forOwner(files, timeout)) {
            Publisher publisher;
            while ((publisher = tryPublisher()) == null) {
                standby.awaitOwner("publisher", files.memory.signals.publisherPid());
            }
            return publisher;
        }
    }

    /**
     * Subscribes lossily, from the next message on.
     *
     * @return the subscriber, for one thread at a time
     * @throws MailboxBusyException if no seat is free
     * @throws MailboxException if the topic's files are damaged, deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Subscriber subscriber() {
        return subscriber(SubscriberOptions.defaults());
    }

    /**
     * Subscribes with options.
     *
     * @param options its delivery, start and name, and how it waits
     * @return the subscriber, for one thread at a time
     * @throws MailboxBusyException if no seat is free, or a live subscriber has the name
     * @throws MailboxException if the delivery is latest and the topic has no such table, if it is not lossless and the
     *     name has a cursor, or if the topic's files are damaged, deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public Subscriber subscriber(SubscriberOptions options) {
        Subscriber subscriber = trySubscriber(options);
        if (subscriber == null) {
            throw SubscriptionChooser.nameTaken(
                    files, options.name, "close it, use another name, or stand by with subscriber(options, Duration)");
        }
        return subscriber;
    }

    /**
     * Stands by until no live subscriber has the options' name, and then subscribes.
     *
     * @param options its delivery, start and name, and how it waits
     * @param timeout how long to stand by
     * @return the subscriber, for one thread at a time
     * @throws MailboxTimeoutException if the other subscriber stays alive
     * @throws MailboxException if the thread is interrupted, or for a reason of {@link #subscriber(SubscriberOptions)}
     * @throws IllegalStateException if this object is closed
     */
    public Subscriber subscriber(SubscriberOptions options, Duration timeout) {
        try (Standby standby = Standby.forName(files, options.name, timeout)) {
            Subscriber subscriber;
            while ((subscriber = trySubscriber(options)) == null) {
                standby.awaitName("subscriber");
            }
            return subscriber;
        }
    }

    /**
     * Removes the cursor that a named lossless subscriber has left, so that it no longer holds the publisher or a seat.
     *
     * @param name the subscriber's name
     * @return false if there was no such cursor
     * @throws IllegalArgumentException if no subscriber could have that name
     * @throws MailboxBusyException if a live subscriber has the name
     * @throws MailboxException if the topic's files were deleted or replaced
     * @throws IllegalStateException if this object is closed
     */
    public boolean removeCursor(String name) {
        synchronized (guards) {
            Names.checkPeerName("subscriber", name);
            guards.checkOpen();
            try (SubscriptionChooser chooser = new SubscriptionChooser(files, name)) {
                return chooser.removeCursor();
            }
        }
    }

    /** {@return the topic's directory, as an absolute path} */
    public Path path() {
        return files.directory.path;
    }

    /** {@return a random number that is new whenever the numbering starts again: after a delete, and after a reboot} */
    public long id() {
        return files.id();
    }

    /** {@return the topic's sizes, all stated} */
    public TopicOptions options() {
        return TopicOptions.of(files.geometry);
    }

    /** Closes the publisher and the subscribers that came from this object. The files, messages and cursors stay. */
    @Override
    public void close() {
        guards.close();
    }

    @Override
    public String toString() {
        return files.toString();
    }

    private @Nullable Publisher tryPublisher() {
        synchronized (guards) {
            guards.checkOpen();
            PublisherAttachment attachment = PublisherAttachment.tryTake(files);
            if (attachment == null) {
                return null;
            }
            try {
                Publisher publisher = new Publisher(attachment);
                guards.add(publisher.guard);
                return publisher;
            } catch (RuntimeException | Error e) {
                attachment.release();
                throw e;
            }
        }
    }

    private @Nullable Subscriber trySubscriber(SubscriberOptions options) {
        synchronized (guards) {
            Objects.requireNonNull(options, "options");
            guards.checkOpen();
            if (options.delivery == Delivery.LATEST && !files.geometry.hasLatest()) {
                throw new MailboxException(
                        Reason.NO_LATEST_TABLE,
                        files + " has no latest table",
                        "create the topic with TopicOptions.withLatest, or choose another delivery",
                        Map.of());
            }
            try (SubscriptionChooser chooser = new SubscriptionChooser(files, options.name)) {
                SubscriberAttachment attachment = chooser.tryTake(options.tableKind(), options.start == Start.OLDEST);
                if (attachment == null) {
                    return null;
                }
                try {
                    Subscriber subscriber = new Subscriber(attachment, options);
                    guards.add(subscriber.guard);
                    return subscriber;
                } catch (RuntimeException | Error e) {
                    attachment.release();
                    throw e;
                }
            }
        }
    }
}
