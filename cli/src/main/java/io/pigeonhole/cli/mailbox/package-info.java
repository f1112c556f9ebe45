/** The commands that use, inspect and remove mailboxes, and the arguments that they share. */
@NullMarked
package io.pigeonhole.cli.mailbox;

import org.jspecify.annotations.NullMarked;
