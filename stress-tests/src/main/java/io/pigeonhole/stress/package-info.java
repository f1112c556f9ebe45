/**
 * jcstress tests of the shipped protocol, each with two actors. An outcome that a test does not list is forbidden.
 *
 * <p>A class nested in a test is its twin: it inherits the test, weakens one step, and lists the resulting failure as
 * interesting. {@code docs/memory-ordering.md} leads from each ordering edge to its test and its twins.
 */
@NullMarked
package io.pigeonhole.stress;

import org.jspecify.annotations.NullMarked;
