/** The calls that every rank makes together, built from barriers and copies through shared memory. */
@NullMarked
package io.pigeonhole.internal.group.collectives;

import org.jspecify.annotations.NullMarked;
