/** The comparison with peers: the scenarios, and the command that starts their processes and alternates their lanes. */
@NullMarked
package io.pigeonhole.bench;

import org.jspecify.annotations.NullMarked;
