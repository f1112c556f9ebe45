/** The commands of the journal and the bridge, which have a jar of their own. */
@NullMarked
package io.pigeonhole.cli.adapters;

import org.jspecify.annotations.NullMarked;
