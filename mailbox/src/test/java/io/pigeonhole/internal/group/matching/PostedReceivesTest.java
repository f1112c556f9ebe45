package io.pigeonhole.internal.group.matching;

import static org.junit.jupiter.api.Assertions.assertSame;

import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Callbacks;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.internal.group.transport.Outcome;
import io.pigeonhole.internal.group.transport.Tally;
import org.junit.jupiter.api.Test;

class PostedReceivesTest {
    private static final int SOURCE = 1;

    private final PostedReceives posted = new PostedReceives();

    /** An error between a match and its completion leaves a removed receive to be withdrawn. */
    @Test
    void removingAReceiveTwiceHidesNoOther() {
        Operation failed = post(4);
        posted.remove(failed);
        posted.remove(failed);

        Operation older = post(5);
        Operation newer = post(6);

        assertSame(older, posted.find(SOURCE, 5, false));
        assertSame(newer, posted.find(SOURCE, 6, false));
    }

    private Operation post(int tag) {
        Operation receive = new Operation(new Completions(new Callbacks(), new Tally()), null, new Outcome(), null);
        receive.describe(SOURCE, tag, Bytes.NONE, 0, 0);
        posted.add(receive);
        return receive;
    }
}
