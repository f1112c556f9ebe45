/**
 * Topics: one publisher writes each message once, and any number of subscribers read it. Start at {@link
 * io.pigeonhole.topic.Topic}.
 *
 * <p>Any thread may use a {@code Topic}, the options and a status. A {@code Publisher} or a {@code Subscriber} belongs
 * to one thread at a time, apart from the methods that say otherwise. Any thread may close one.
 */
@NullMarked
package io.pigeonhole.topic;

import org.jspecify.annotations.NullMarked;
