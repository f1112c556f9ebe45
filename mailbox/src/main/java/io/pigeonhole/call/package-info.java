/**
 * Calls between processes: a request and its reply in the same memory. Start at {@link io.pigeonhole.call.Service}.
 *
 * <p>Any thread may use a service. A caller or a responder belongs to one thread at a time, except that any thread may
 * close it or wake a responder. No argument may be null.
 */
@NullMarked
package io.pigeonhole.call;

import org.jspecify.annotations.NullMarked;
