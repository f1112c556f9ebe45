/** How ranks find each other in a directory, and the files and mailboxes that each holds open. */
@NullMarked
package io.pigeonhole.internal.group.membership;

import org.jspecify.annotations.NullMarked;
