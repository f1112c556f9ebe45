package io.pigeonhole.bench.worker;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * What one process saw of one slice. Only the process that times the slice counts operations.
 *
 * @param clockNanos the cost of the clock, already taken off each latency
 */
public record Reading(
        long operations,
        long nanos,
        long allocatedBytes,
        long cpuNanos,
        long clockNanos,
        @Nullable Histogram latencies) {

    public Reading(long operations, long nanos, long allocatedBytes) {
        this(operations, nanos, allocatedBytes, 0, 0, null);
    }

    public Reading withLatencies(Histogram latencies, long clockNanos) {
        return new Reading(operations, nanos, allocatedBytes, cpuNanos, clockNanos, latencies);
    }

    public Reading withCpu(long cpuNanos) {
        return new Reading(operations, nanos, allocatedBytes, cpuNanos, clockNanos, latencies);
    }

    public static Reading parse(String line) throws DataFormatException {
        String[] fields = line.split(" ", -1);
        long[] numbers = Arrays.stream(fields, 0, 5).mapToLong(Long::parseLong).toArray();
        Histogram latencies = null;
        if (fields.length > 5) {
            latencies = new Histogram(3); // only as large as its values need, since a sweep keeps thousands
            latencies.add(Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(fields[5])), 0));
        }
        return new Reading(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], latencies);
    }

    public String toLine() {
        String line = operations + " " + nanos + " " + allocatedBytes + " " + cpuNanos + " " + clockNanos;
        if (latencies == null) {
            return line;
        }
        ByteBuffer buffer = ByteBuffer.allocate(latencies.getNeededByteBufferCapacity());
        int length = latencies.encodeIntoCompressedByteBuffer(buffer);
        return line + " " + Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length));
    }
}
