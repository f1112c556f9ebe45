package io.pigeonhole.internal.group.matching;

import io.pigeonhole.internal.group.transport.Arrival;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Connection;
import java.util.ArrayList;
import java.util.List;

/** Recycles arrivals and the arrays that hold them aside, so that a steady flow allocates nothing. */
final class ArrivalPool {
    private static final int MAX_SPARE_ARRIVALS = 1 << 14;
    private static final int MAX_SPARE_BYTES = 4 << 20;
    private static final int MAX_POOLED_LENGTH = 1 << 20;

    private final Spares<Arrival> arrivals = new Spares<>();
    private final List<Spares<byte[]>> arraysBySize = new ArrayList<>();
    private int spareBytes;

    ArrivalPool() {
        for (int i = 0; i <= sizeClass(MAX_POOLED_LENGTH); i++) {
            arraysBySize.add(new Spares<>());
        }
    }

    Arrival take(Connection connection, Arrival.Stage stage, int tag, int ticket, int length) {
        Arrival spare = arrivals.take();
        Arrival arrival = spare == null ? new Arrival() : spare;
        arrival.source = connection.rank;
        arrival.high = connection.high;
        arrival.stage = stage;
        arrival.tag = tag;
        arrival.ticket = ticket;
        arrival.length = length;
        arrival.received = 0;
        return arrival;
    }

    void recycle(Arrival arrival) {
        dropArray(arrival);
        arrival.receive = null;
        arrival.error = null;
        if (arrivals.size() < MAX_SPARE_ARRIVALS) {
            arrivals.keep(arrival);
        }
    }

    void giveArray(Arrival arrival) {
        if (arrival.length > MAX_POOLED_LENGTH) {
            arrival.aside = new byte[arrival.length];
        } else if (arrival.length > 0) {
            int sizeClass = sizeClass(arrival.length);
            byte[] spare = arraysBySize.get(sizeClass).take();
            spareBytes -= spare == null ? 0 : spare.length;
            arrival.aside = spare == null ? new byte[1 << sizeClass] : spare;
        }
    }

    void dropArray(Arrival arrival) {
        byte[] array = arrival.aside;
        arrival.aside = Bytes.NONE;
        if (array.length > 0 && array.length <= MAX_POOLED_LENGTH && spareBytes + array.length <= MAX_SPARE_BYTES) {
            spareBytes += arraysBySize.get(sizeClass(array.length)).keep(array) ? array.length : 0;
        }
    }

    private static int sizeClass(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(length - 1);
    }
}
