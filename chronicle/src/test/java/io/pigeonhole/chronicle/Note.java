package io.pigeonhole.chronicle;

import net.openhft.chronicle.bytes.BytesMarshallable;

/** Private fields and a string: both need Chronicle's JVM flag. */
@SuppressWarnings("FieldCanBeFinal") // Chronicle sets them
final class Note implements BytesMarshallable {
    private long id;
    private String text;

    Note(long id, String text) {
        this.id = id;
        this.text = text;
    }

    @Override
    public String toString() {
        return id + " " + text;
    }
}
