package io.pigeonhole.bench.worker;

/** Who does a lane's work, and how it is set up. */
public enum Peer {
    PIGEONHOLE(
            "Pigeonhole",
            "Default options; `trySend` from a direct `ByteBuffer`, and `poll`. The slots are larger only for messages"
                    + " that need it, and more only for more than 32 senders. Each sender has a slot of its own."),
    PIGEONHOLE_BATCHES("Pigeonhole, batches", "`tryBatch`, 16 times `add` from a direct `ByteBuffer`, and `commit`."),
    PIGEONHOLE_MAY_SLEEP(
            "Pigeonhole, may sleep",
            "`receive` in place of `poll`, by a receiver that has slept before. Senders fence for the first 1,024"
                    + " messages after each pause, and then no more."),
    PIGEONHOLE_NO_SPIN("Pigeonhole, no spinning", "`receive`, with `withSpin(Duration.ZERO)`."),
    PIGEONHOLE_CROWDED(
            "Pigeonhole, 255 silent senders", "`withSenders(256)` and every slot taken, in both directions."),
    PIGEONHOLE_CALL(
            "Pigeonhole call",
            "`start` from a direct `ByteBuffer` and `awaitReply`, which never sleeps here. The responder polls, and"
                    + " answers by `putBytes` and `commit`."),
    PIGEONHOLE_CALL_CROWDED("Pigeonhole call, 31 silent callers", "The same, with every cell taken."),
    PIGEONHOLE_CALL_NO_SPIN("Pigeonhole call, no spinning", "`receive`, and `withSpin(Duration.ZERO)` on both sides."),
    PIGEONHOLE_TOPIC("Pigeonhole topic", "`tryPublish` from a direct `ByteBuffer`; a lossy subscriber polls."),
    PIGEONHOLE_TOPIC_LOSSLESS("Pigeonhole topic, lossless", "The same, with a lossless subscriber."),
    PIGEONHOLE_TOPIC_FOUR(
            "Pigeonhole topic, four subscribers", "Four lossless subscribers, which one thread polls in turn."),
    PIGEONHOLE_TOPIC_MAY_SLEEP("Pigeonhole topic, may sleep", "A lossy subscriber waits in `receive`."),
    PIGEONHOLE_TOPIC_STOPPED(
            "Pigeonhole topic, 63 stopped subscribers",
            "63 lossy subscribers have gone to sleep, and never run again."),
    PIGEONHOLE_WINDOW(
            "Pigeonhole window",
            "`put` into the other process's window. As a transport: a ring of cells, each with a polled flag."),
    PIGEONHOLE_GROUP("Pigeonhole group", "Default options and the blocking calls; receives name source and tag."),
    AERON(
            "Aeron IPC",
            "An exclusive publication, `offer` and `Image.poll`. It has three terms, each twice the ring size, so that the"
                    + " publication window equals the ring; not sparse, and pre-touched. The MTU is the largest, and fragments are read in"
                    + " place. Agrona's bounds checks are off. The driver has no thread: the sender runs its duty cycle"
                    + " when it is back-pressured, and so pays for cleaning the terms, once a window. That shows beyond"
                    + " p99 and in the rate, most of all for large messages. A core for the driver would take it away."),
    AERON_CLAIM("Aeron IPC, claim", "As Aeron IPC, with `tryClaim`, a copy and `commit` in place of `offer`."),
    AERON_SMALL_TERMS(
            "Aeron IPC, small terms", "`tryClaim`, on terms so small that all three take less cache than one ring."),
    AERON_BLOCKS(
            "Aeron IPC, blocks", "Aeron's own batching: 16 frames are laid out in a buffer and sent by `offerBlock`."),
    AERON_EACH("Aeron IPC, a publication each", "An exclusive publication for each sender; the images take turns."),
    AERON_SHARED("Aeron IPC, shared publication", "One concurrent publication for all senders."),
    AERON_FOUR("Aeron IPC, four subscribers", "As Aeron IPC, with four subscriptions that one thread polls in turn."),
    AERON_FOUR_SMALL_TERMS("Aeron IPC, four subscribers, small terms", "The same, with `tryClaim` on small terms."),
    AGRONA_BROADCAST(
            "Agrona broadcast", "`transmit` and a `CopyBroadcastReceiver` on a mapped file, with bounds checks off."),
    AGRONA_ONE_TO_ONE("Agrona one-to-one", "`write` and `read` on a mapped file, with bounds checks off."),
    AGRONA_MANY_TO_ONE("Agrona many-to-one", "The same. All senders share one ring."),
    AGRONA_EACH("Agrona, a ring each", "A one-to-one ring for each sender; the receiver reads them in turn."),
    CHRONICLE(
            "Chronicle Queue",
            "A binary queue beside the others' files; `writeBytes`, and `readingDocument` in place. Resource tracing,"
                    + " the thread check, the disk monitor and analytics are off. It keeps every message, so it always"
                    + " writes fresh pages; there is no core for a pretoucher. It joins where 8 GiB are free."),
    SOCKET("Unix socket", "A non-blocking `SocketChannel` and direct buffers; a write a message, and reads in bulk."),
    BLOCKING_SOCKET("Unix socket, blocking", "The same, in blocking mode."),
    BARE_LINE(
            "Bare line",
            "One cache line each way: a release store of one word, and a tight loop of acquire loads. No payload."),
    BARE_LINE_PAUSED("Bare line, with pause", "The same with `onSpinWait`, as the transports have it."),
    SHARED_LINE("One line for both ways", "Both words in one line, which no pair of one-way channels can arrange."),
    OPEN_MPI(
            "Open MPI",
            "`pml ob1`, `btl self,vader`, `osc sm`; `mpicc -O2`; pinned to the same cores. `MPI_Send` and `MPI_Recv`,"
                    + " `MPI_Ssend`, `MPI_Barrier`, `MPI_Allreduce`, `MPI_Bcast`, `MPI_Alltoall`;"
                    + " `MPI_Put` and `MPI_Win_flush` under `MPI_Win_lock_all`."),
    PLAIN_COPY("Plain copy", "`ByteBuffer.put` from the same source to a mapped file."),
    EMPTY_MAIN("Empty main", "The same JVM and class path, printing one byte.");

    public final String label;
    public final String settings;

    Peer(String label, String settings) {
        this.label = label;
        this.settings = settings;
    }

    /** Whether this is another maker's queue, and so may be the best peer. */
    public boolean isRival() {
        return name().startsWith("AERON") || name().startsWith("AGRONA") || this == CHRONICLE || this == SOCKET;
    }

    public boolean isOurs() {
        return name().startsWith("PIGEONHOLE");
    }
}
