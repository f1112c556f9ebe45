/** Mappings, locks and sockets, with the traps of each kept in one place. Internal: any release may change it. */
@NullMarked
package io.pigeonhole.os;

import org.jspecify.annotations.NullMarked;
