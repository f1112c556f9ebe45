/** A directory with a {@code locks} file and one mapped file: its name, and how it is opened and deleted. Internal. */
@NullMarked
package io.pigeonhole.internal.directory;

import org.jspecify.annotations.NullMarked;
