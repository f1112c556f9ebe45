/**
 * For users of Agrona and SBE: {@link io.pigeonhole.agrona.BufferViews} shows messages and claims as Agrona buffers, and
 * {@link io.pigeonhole.agrona.ReceiverAgent} runs a receiver in a duty cycle.
 *
 * <p><b>Threads.</b> Each object belongs to one thread at a time.
 */
@NullMarked
package io.pigeonhole.agrona;

import org.jspecify.annotations.NullMarked;
