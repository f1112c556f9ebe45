/** The command for services, and their reports. */
@NullMarked
package io.pigeonhole.cli.call;

import org.jspecify.annotations.NullMarked;
