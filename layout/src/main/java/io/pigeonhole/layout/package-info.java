/**
 * One class for each binary layout, with all of its offset arithmetic. Everything is little-endian, and words that
 * different processes write often lie 128 bytes apart. Internal: any release may change these classes.
 */
@NullMarked
package io.pigeonhole.layout;

import org.jspecify.annotations.NullMarked;
