/**
 * The steps that a caller and a responder take on a cell. The rules of {@code io.pigeonhole.protocol} hold here too.
 *
 * <p>The cell's payload has one owner at a time. It passes to the responder when that has recorded the request as taken
 * and then still finds it there. It returns with the answer, or when the record goes. Only a responder removes the
 * record, so a caller never has to judge whether one may still write.
 */
@NullMarked
package io.pigeonhole.protocol.call;

import org.jspecify.annotations.NullMarked;
