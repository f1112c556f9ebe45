/** Statistics, tables and plots. */
@NullMarked
package io.pigeonhole.bench.report;

import org.jspecify.annotations.NullMarked;
