/** What {@code list}, {@code stat} and {@code rm} show of topics. */
@NullMarked
package io.pigeonhole.cli.topic;

import org.jspecify.annotations.NullMarked;
