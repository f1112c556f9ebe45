/** Files and their mappings: create by draft, map, share, notice replacement. Internal. */
@NullMarked
package io.pigeonhole.internal.files;

import org.jspecify.annotations.NullMarked;
