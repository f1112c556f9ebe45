/** A window's files, its registration and its mappings. Internal. */
@NullMarked
package io.pigeonhole.internal.window;

import org.jspecify.annotations.NullMarked;
