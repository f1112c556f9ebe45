/** What every command shares: its output, its failures, and quantities as people type and read them. */
@NullMarked
package io.pigeonhole.cli.console;

import org.jspecify.annotations.NullMarked;
