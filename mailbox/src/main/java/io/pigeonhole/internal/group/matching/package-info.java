/** Brings messages and receives together, and holds whichever comes first. */
@NullMarked
package io.pigeonhole.internal.group.matching;

import org.jspecify.annotations.NullMarked;
