/** What differs between operating systems, behind {@code Platform}. Internal. */
@NullMarked
package io.pigeonhole.internal.platform;

import org.jspecify.annotations.NullMarked;
