package io.pigeonhole.internal.group.matching;

import io.pigeonhole.internal.group.transport.Arrival;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Recycles arrivals and the arrays that hold them aside, so that a steady flow allocates nothing. */
final class ArrivalPool {
    private static final int MAX_SPARE_ARRIVALS = 1 << 14;
    private static final int MAX_SPARE_BYTES = 4 << 20;
    private static final int MAX_POOLED_LENGTH = 1 << 20;

    private final ArrayDeque<Arrival> arrivals = new ArrayDeque<>();
    private final List<ArrayDeque<byte[]>> arraysBySize = new ArrayList<>();
    private int spareBytes;

    ArrivalPool() {
        for (int i = 0; i <= sizeClass(MAX_POOLED_LENGTH); i++) {
            arraysBySize.add(new ArrayDeque<>());
        }
    }

    Arrival take(Connection connection, Arrival.Stage stage, int tag, int ticket, int length) {
        Arrival arrival = arrivals.isEmpty() ? new Arrival() : arrivals.pop();
        arrival.source = connection.rank;
        arrival.high = connection.high;
        arrival.stage = stage;
        arrival.tag = tag;
        arrival.ticket = ticket;
        arrival.length = length;
        arrival.received = 0;
        arrival.spoiled = false;
        return arrival;
    }

    void recycle(Arrival arrival) {
        dropArray(arrival);
        arrival.receive = null;
        if (arrivals.size() < MAX_SPARE_ARRIVALS) {
            arrivals.push(arrival);
        }
    }

    void giveArray(Arrival arrival) {
        if (arrival.length > MAX_POOLED_LENGTH) {
            arrival.aside = new byte[arrival.length];
        } else if (arrival.length > 0) {
            int sizeClass = sizeClass(arrival.length);
            byte[] spare = arraysBySize.get(sizeClass).poll();
            spareBytes -= spare == null ? 0 : spare.length;
            arrival.aside = spare == null ? new byte[1 << sizeClass] : spare;
        }
    }

    void dropArray(Arrival arrival) {
        byte[] array = arrival.aside;
        arrival.aside = Bytes.NONE;
        if (array.length > 0 && array.length <= MAX_POOLED_LENGTH && spareBytes + array.length <= MAX_SPARE_BYTES) {
            spareBytes += array.length;
            arraysBySize.get(sizeClass(array.length)).push(array);
        }
    }

    private static int sizeClass(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(length - 1);
    }
}
