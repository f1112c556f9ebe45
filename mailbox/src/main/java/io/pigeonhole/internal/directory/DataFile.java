package io.pigeonhole.internal.directory;

import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.FileGeometry;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.Region;

/** A mapped file whose header has passed every check. The geometry is a private copy, which nobody can change. */
public record DataFile<G extends FileGeometry>(MappedFile mapped, Header header, G geometry, Region control) {}
