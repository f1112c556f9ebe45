/** A topic's files, and the locks and bells of its publisher and subscribers. Internal: any release may change it. */
@NullMarked
package io.pigeonhole.internal.topic;

import org.jspecify.annotations.NullMarked;
