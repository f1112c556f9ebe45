/** The soak: real processes under random kills and stops, with every message accounted for. Not an API. */
@NullMarked
package io.pigeonhole.soak;

import org.jspecify.annotations.NullMarked;
