/** A service's files, and a caller's hold on a cell. Internal. */
@NullMarked
package io.pigeonhole.internal.call;

import org.jspecify.annotations.NullMarked;
