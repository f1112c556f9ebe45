/**
 * For users of Chronicle Bytes: {@link io.pigeonhole.chronicle.BytesViews} shows messages and claims as {@code Bytes},
 * and sends and reads {@code BytesMarshallable} objects in place.
 *
 * <p><b>Threads.</b> Each object belongs to one thread at a time.
 */
@NullMarked
package io.pigeonhole.chronicle;

import org.jspecify.annotations.NullMarked;
