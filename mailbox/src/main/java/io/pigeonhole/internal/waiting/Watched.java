package io.pigeonhole.internal.waiting;

/** What a wait depends on. Its {@code toString} names it in errors. */
public interface Watched {
    /** Throws if waiting has become pointless, as when the files are gone. It allocates nothing while all is well. */
    void patrol();
}
