package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.membership.CollectiveFile;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.transport.Envelope;
import java.util.Arrays;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The steps of {@link Group#split}. All the new groups take the same context, which none of the ranks has used. They
 * have no rank in common, so their frames cannot meet.
 */
final class Splitting {
    private Splitting() {}

    static @Nullable Group split(Group parent, int color, int key) {
        long[] choices = new long[parent.size()];
        parent.collectives.shareChoices((long) key << Integer.SIZE | Integer.toUnsignedLong(color), choices);
        long context = parent.allReduce(parent.endpoint.unusedContext(), Reduction.MAX);
        if (context > Envelope.MAX_CONTEXT) {
            throw new MailboxException("the ranks have split their groups " + Envelope.MAX_CONTEXT
                    + " times, which is the limit; keep split groups and use them again");
        }
        int[] members = color < 0 ? new int[0] : members(choices, color);
        CollectiveFile file = shareFile(parent, (int) context, members);
        Endpoint child = null;
        try {
            child = file == null ? null : parent.endpoint.split((int) context, members, file);
        } catch (Error e) {
            parent.endpoint.abandon(e); // the others cannot know of it
            throw e;
        }
        try {
            parent.allReduce(0, Reduction.MAX); // nobody sends in the new context before all know it
            return child == null ? null : new Group(child);
        } catch (RuntimeException | Error e) {
            if (child != null) {
                child.abandon(e);
            }
            throw e;
        }
    }

    /** Each new group's first member creates its file, and then the others open it. A failure fails every rank. */
    private static @Nullable CollectiveFile shareFile(Group parent, int context, int[] members) {
        CollectiveFile file = null;
        try {
            for (int turn = 0; turn < 2; turn++) {
                RuntimeException failure = null;
                try {
                    if (members.length > 0 && (members[0] == parent.rank()) == (turn == 0)) {
                        file = parent.endpoint.collectiveFile(context, members);
                    }
                } catch (RuntimeException e) {
                    failure = e;
                }
                long failed = parent.allReduce(failure == null ? -1 : parent.rank(), Reduction.MAX);
                if (failure != null) {
                    throw failure;
                } else if (failed >= 0) {
                    throw new MailboxException(
                            "rank " + failed + " could not split, so no rank did; its own error says why");
                }
            }
            return file;
        } catch (RuntimeException | Error e) {
            CloseHelper.quietClose(file);
            if (e instanceof Error) {
                parent.endpoint.abandon(e); // the others cannot know of it
            }
            throw e;
        }
    }

    /** The ranks that chose a color, by key and then by rank. */
    private static int[] members(long[] choices, int color) {
        long[] order = new long[choices.length];
        int count = 0;
        for (int rank = 0; rank < choices.length; rank++) {
            if ((int) choices[rank] == color) {
                order[count++] = (choices[rank] >> Integer.SIZE) << Integer.SIZE | rank;
            }
        }
        return Arrays.stream(order, 0, count)
                .sorted()
                .mapToInt(word -> (int) word)
                .toArray();
    }
}
