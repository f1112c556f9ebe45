package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.window.Window;
import java.util.List;

/** The calls that every rank makes together: those that move elements, those that combine them, and those of windows. */
public final class Collectives {
    public final Movements movements;
    public final Reductions reductions;

    private final Endpoint endpoint;
    private final Steps steps;
    private int attempts;
    private int allocations;

    public Collectives(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.steps = new Steps(endpoint);
        this.movements = new Movements(endpoint, steps);
        this.reductions = new Reductions(endpoint, steps);
    }

    /** Throws unless this rank may arrive at a barrier now. */
    public void checkMayArrive() {
        steps.checkMayArrive();
    }

    /** The first step of a split, which fills in every rank's choice. */
    public void shareChoices(long own, long[] choices) {
        endpoint.checkMayWait();
        steps.checkMayArrive();
        steps.meet(Signature.SPLIT, own);
        for (int rank = 0; rank < choices.length; rank++) {
            choices[rank] = steps.valueOf(rank);
        }
    }

    public List<Window> allocateWindows(long bytes) {
        steps.begin();
        try {
            List<Window> windows = new WindowExchange(steps, endpoint, attempts++, allocations).allocate(bytes);
            allocations++;
            steps.end();
            return windows;
        } catch (RuntimeException | Error e) {
            steps.fail(e);
            throw e;
        }
    }

    public void freeWindows(List<Window> windows) {
        if (!(windows instanceof WindowSet set) || set.owner != endpoint) {
            RuntimeException e = new IllegalArgumentException(
                    "freeWindows needs the very list that this group's allocateWindows returned");
            steps.refuse(e);
            throw e;
        }
        steps.begin();
        try {
            steps.meet(Signature.of(Signature.FREE_WINDOWS, set.serial), 0);
            set.forEach(Window::close);
            steps.meet(Signature.BARRIER, 0);
            set.discardOwn();
            endpoint.releaseClosedWindows();
            steps.meet(Signature.BARRIER, 0);
        } catch (RuntimeException | Error e) {
            steps.fail(e);
            throw e;
        }
        steps.end();
    }
}
