package io.pigeonhole.layout;

/** The sizes that a file's {@link Header} records, as an immutable copy. Its {@code toString} words them for errors. */
public interface FileGeometry {
    /** Stores the sizes in a new header. */
    void write(Region header);

    /** Whether sizes that were read from a header are possible. If not, only {@code toString} is called. */
    boolean isValid();

    /** How much of the file, the header included, is allocated at creation and mapped by all. */
    int controlBytes();

    /** The file's length. What lies past the control area is sparse until someone allocates it. */
    long fileBytes();
}
