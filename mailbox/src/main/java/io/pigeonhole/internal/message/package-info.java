/** What lets every shape of messaging hand out the same {@code Message} and {@code Claim}, and check its arguments. */
@NullMarked
package io.pigeonhole.internal.message;

import org.jspecify.annotations.NullMarked;
