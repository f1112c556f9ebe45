package io.pigeonhole.aeron;

import org.agrona.DirectBuffer;

/**
 * Turns what arrives from the network into deliveries and refusals. It follows one session, and drops it at the first
 * gap or bad entry, so that the sending end starts another.
 */
final class Decoder {
    private final Destination destination;
    private final Home home;
    private final int maxTag;
    private final int maxBytes;
    private final Entries entries = new Entries();
    private long session;
    private long source;
    private boolean isNew;

    /** The offset in the session at which {@link #entries} begin. */
    private long delivered;

    private long carried;
    private long refused;

    Decoder(Destination destination, Home home) {
        this.destination = destination;
        this.home = home;
        this.maxTag = destination.maxTag();
        this.maxBytes = destination.maxBytes();
    }

    /** Takes any bytes, and never throws. Returns whether they were the session's next. */
    boolean accept(DirectBuffer buffer, int at, int length) {
        if (!Wire.is(Wire.DATA, buffer, at, length) || Wire.session(buffer, at) == 0) {
            refused++;
            return false;
        }
        long offset = Wire.offset(buffer, at);
        if (Wire.session(buffer, at) != session) {
            if (offset != 0) {
                refused++;
                return false;
            }
            follow(Wire.session(buffer, at));
            source = Wire.source(buffer, at);
        } else if (offset != delivered + entries.size()) {
            drop();
            return false;
        }
        entries.add(buffer, at + Wire.HEADER, length - Wire.HEADER);
        return true;
    }

    /** Delivers the whole entries, and returns false if the destination holds one up. */
    boolean deliver() {
        while (entries.hasHeader()) {
            if (!entries.isWithin(maxTag, maxBytes)) {
                drop();
                break;
            }
            int bytes = entries.entryBytes(0);
            if (bytes > entries.size()) {
                break;
            }
            String sender = entries.name();
            if (sender == null) {
                drop();
                break;
            }
            if (!deliverOnce(sender)) {
                return false;
            }
            entries.remove(bytes);
            delivered += bytes;
        }
        return true;
    }

    long session() {
        return session;
    }

    long delivered() {
        return delivered;
    }

    long carried() {
        return carried;
    }

    long refused() {
        return refused;
    }

    private boolean deliverOnce(String sender) {
        if (isNew) {
            home.resume(source, destination.id());
            isNew = false;
        }
        int slot = entries.slot();
        long position = entries.position();
        if (home.isDelivered(slot, position)) {
            return true;
        }
        if (!destination.offer(sender, entries.tag(), entries.buffer(), entries.payloadOffset(), entries.length())) {
            return false;
        }
        home.markDelivered(slot, position); // a death just before this is what repeats a message
        carried++;
        return true;
    }

    private void drop() {
        refused++;
        follow(0);
    }

    private void follow(long next) {
        session = next;
        isNew = true;
        delivered = 0;
        entries.clear();
    }
}
