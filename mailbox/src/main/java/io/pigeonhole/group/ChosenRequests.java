package io.pigeonhole.group;

import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.transport.Operation;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits for any or all of a list of requests. A request counts from its start until its caller has been told of its
 * end, which {@link Operation#untold} records. As a condition, this holds once the wait is over.
 */
final class ChosenRequests implements BooleanSupplier {
    private final Endpoint endpoint;
    private List<Request> requests = List.of();
    private boolean all;
    private int closesSeen;

    /** A wait for all looks for errors only after a failure, and goes on from the request that it last stopped at. */
    private long failuresSeen;

    private int next;

    ChosenRequests(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Nullable
    Request awaitAny(List<Request> chosen, long timeoutNanos) {
        endpoint.progress.enter();
        try {
            await(chosen, false, timeoutNanos);
            Request first = firstEnded(chosen, false);
            if (first != null) {
                first.take();
            }
            return first;
        } finally {
            endpoint.progress.exit();
        }
    }

    boolean awaitAll(List<Request> chosen, long timeoutNanos) {
        endpoint.progress.enter();
        try {
            if (!await(chosen, true, timeoutNanos)) {
                return false;
            }
            Request failed = firstEnded(chosen, true);
            if (failed != null) {
                failed.take().orThrow();
            }
            for (int i = 0; i < chosen.size(); i++) {
                chosen.get(i).take();
            }
            return true;
        } finally {
            endpoint.progress.exit();
        }
    }

    @Override
    public boolean getAsBoolean() {
        boolean over = all ? allEndedOrOneFailed() : oneEndedOrNoneCounts();
        if (!over && closesSeen != endpoint.completions.tally.closed()) {
            checkMayAwait(requests); // a callback has closed a group, perhaps with one of these under way
        }
        return over;
    }

    private void checkMayAwait(List<Request> chosen) {
        closesSeen = endpoint.completions.tally.closed();
        for (int i = 0; i < chosen.size(); i++) {
            chosen.get(i).checkMayBeAwaitedIn(endpoint);
        }
    }

    private boolean await(List<Request> chosen, boolean forAll, long timeoutNanos) {
        endpoint.checkMayWait();
        checkMayAwait(chosen);
        requests = chosen;
        all = forAll;
        failuresSeen = -1;
        next = 0;
        try {
            return endpoint.await(this, timeoutNanos);
        } finally {
            requests = List.of();
        }
    }

    private boolean oneEndedOrNoneCounts() {
        boolean noneCounts = true;
        for (int i = 0; i < requests.size(); i++) {
            Operation operation = requests.get(i).operation;
            if (operation.untold && operation.getAsBoolean()) {
                return true;
            }
            noneCounts &= !operation.untold;
        }
        return noneCounts;
    }

    private boolean allEndedOrOneFailed() {
        long failures = endpoint.completions.tally.failed();
        if (failures != failuresSeen) {
            if (firstEnded(requests, true) != null) {
                return true;
            }
            failuresSeen = failures;
        }
        next = firstUnderWay(next);
        if (next == requests.size()) {
            next = firstUnderWay(0); // a callback may have started one again
        }
        return next == requests.size();
    }

    private int firstUnderWay(int from) {
        int index = from;
        while (index < requests.size() && requests.get(index).operation.getAsBoolean()) {
            index++;
        }
        return index;
    }

    /** The earliest to end comes first, so that one which is always ready cannot starve the others. */
    private static @Nullable Request firstEnded(List<Request> requests, boolean failedOnly) {
        Request first = null;
        for (int i = 0; i < requests.size(); i++) {
            Operation operation = requests.get(i).operation;
            if (operation.untold
                    && operation.getAsBoolean()
                    && (!failedOnly || operation.outcome.error != null)
                    && (first == null || operation.sequence < first.operation.sequence)) {
                first = requests.get(i);
            }
        }
        return first;
    }
}
