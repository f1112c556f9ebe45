/** An onlooker's figures for a mailbox, a service or a topic, which the command and the Micrometer binder both show. */
@NullMarked
package io.pigeonhole.internal.monitor;

import org.jspecify.annotations.NullMarked;
