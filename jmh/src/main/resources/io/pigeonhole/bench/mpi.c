/*
 * Open MPI's side of the comparison: mpi DIRECTORY CPU0 CPU1 LANE...
 * It speaks the protocol of Worker.java, and its loops mirror Lockstep.java, Collectives.java and Puts.java.
 */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>

enum { LINE = 64, MAX_LANES = 16, TAG = 1 };

struct lane {
    char work[32];
    int bytes, batch;
    int64_t *payload, *target, *sent, *received;
    int64_t sequence;
    MPI_Win window;
};

static struct {
    struct { _Atomic int64_t word; char padding[2040]; } lines[2];
    _Atomic int64_t last_batch;
} *shared;

static int rank;
static int64_t batches;

static void require(int condition, const char *failure) {
    if (!condition) {
        fprintf(stderr, "rank %d: %s\n", rank, failure);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void check(const int64_t *words, int bytes, int64_t sequence) {
    int last_word = bytes - 8;
    int64_t damage = last_word > 0 ? words[last_word / 8] ^ last_word : 0;
    for (int at = LINE; at < last_word; at += LINE) damage |= words[at / 8] ^ at;
    require(words[0] == sequence && damage == 0, "a message is out of sequence or damaged");
}

static void receive(struct lane *lane) {
    MPI_Recv(lane->target, lane->bytes, MPI_BYTE, 1 - rank, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check(lane->target, lane->bytes, lane->sequence);
}

static void line(struct lane *lane) {
    int64_t sequence = ++lane->sequence;
    if (rank == 0) atomic_store_explicit(&shared->lines[0].word, sequence, memory_order_release);
    while (atomic_load_explicit(&shared->lines[1 - rank].word, memory_order_acquire) != sequence) {}
    if (rank == 1) atomic_store_explicit(&shared->lines[1].word, sequence, memory_order_release);
}

static void round_trip(struct lane *lane) {
    lane->payload[0] = ++lane->sequence;
    if (rank == 1) receive(lane);
    MPI_Send(lane->payload, lane->bytes, MPI_BYTE, 1 - rank, TAG, MPI_COMM_WORLD);
    if (rank == 0) receive(lane);
}

static void synchronous_send(struct lane *lane) {
    lane->payload[0] = ++lane->sequence;
    if (rank == 0) MPI_Ssend(lane->payload, lane->bytes, MPI_BYTE, 1, TAG, MPI_COMM_WORLD);
    else receive(lane);
}

static void barrier(struct lane *lane) {
    MPI_Barrier(MPI_COMM_WORLD);
}

static void stamp(const struct lane *lane, int64_t *block, int64_t value) {
    block[0] = block[lane->bytes / 8 - 1] = value;
}

static void check_stamp(const struct lane *lane, const int64_t *block, int64_t value) {
    require(block[0] == value && block[lane->bytes / 8 - 1] == value, "a collective has a wrong result");
}

static void all_reduce(struct lane *lane) {
    stamp(lane, lane->sent, ++lane->sequence);
    MPI_Allreduce(MPI_IN_PLACE, lane->sent, lane->bytes / 8, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    check_stamp(lane, lane->sent, 2 * lane->sequence);
}

static void broadcast(struct lane *lane) {
    int root = ++lane->sequence & 1;
    if (rank == root) stamp(lane, lane->sent, lane->sequence);
    MPI_Bcast(lane->sent, lane->bytes / 8, MPI_INT64_T, root, MPI_COMM_WORLD);
    check_stamp(lane, lane->sent, lane->sequence);
}

static void all_to_all(struct lane *lane) {
    int words = lane->bytes / 8, other = (1 - rank) * words;
    stamp(lane, lane->sent + other, ++lane->sequence);
    MPI_Alltoall(lane->sent, words, MPI_INT64_T, lane->received, words, MPI_INT64_T, MPI_COMM_WORLD);
    check_stamp(lane, lane->received + other, lane->sequence);
}

static inline int64_t lockstep(struct lane *lane, int64_t deadline, void (*operation)(struct lane *)) {
    int64_t before = batches;
    do {
        batches++;
        if (rank == 0 && now() >= deadline) atomic_store_explicit(&shared->last_batch, batches, memory_order_release);
        for (int i = 0; i < lane->batch; i++) operation(lane);
    } while (atomic_load_explicit(&shared->last_batch, memory_order_acquire) != batches);
    return (batches - before) * lane->batch;
}

static int64_t put_until(struct lane *lane, int64_t deadline) {
    int64_t count = 0;
    lane->payload[0] = ++lane->sequence;
    while (rank == 0 && (count == 0 || now() < deadline)) {
        for (int i = 0; i < lane->batch; i++) {
            MPI_Put(lane->payload, lane->bytes, MPI_BYTE, 1, i * lane->bytes, lane->bytes, MPI_BYTE, lane->window);
            MPI_Win_flush(1, lane->window);
        }
        count += lane->batch;
    }
    return count;
}

static int does(const struct lane *lane, const char *work) {
    return strcmp(lane->work, work) == 0;
}

static void run(struct lane *lane, int64_t nanos, FILE *answers) {
    MPI_Barrier(MPI_COMM_WORLD);
    int64_t start = now(), deadline = start + nanos, operations = 0;
    if (does(lane, "LINE")) operations = lockstep(lane, deadline, line);
    else if (does(lane, "MATCHED_ROUND_TRIP")) operations = lockstep(lane, deadline, round_trip);
    else if (does(lane, "SYNCHRONOUS_SEND")) operations = lockstep(lane, deadline, synchronous_send);
    else if (does(lane, "BARRIER")) operations = lockstep(lane, deadline, barrier);
    else if (does(lane, "ALL_REDUCE")) operations = lockstep(lane, deadline, all_reduce);
    else if (does(lane, "BROADCAST")) operations = lockstep(lane, deadline, broadcast);
    else if (does(lane, "ALL_TO_ALL")) operations = lockstep(lane, deadline, all_to_all);
    else if (does(lane, "PUT")) operations = put_until(lane, deadline);
    else require(0, "a lane has unknown work");
    fprintf(answers, "%lld %lld 0 0 0\n", rank == 0 ? (long long) operations : 0, (long long) (now() - start));

    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1 && does(lane, "PUT")) {
        MPI_Win_sync(lane->window);
        check(lane->target + (lane->batch - 1) * lane->bytes / 8, lane->bytes, lane->sequence);
    }
}

/* Written, so that its pages are its own and not the kernel's one page of zeros. */
static int64_t *two_blocks(int bytes) {
    size_t size = (2 * bytes / LINE + 1) * LINE;
    return memset(aligned_alloc(LINE, size), 1, size);
}

static void open_lane(struct lane *lane, const char *text) {
    require(sscanf(text, "%31[^-]-%*[^-]-%d-%d", lane->work, &lane->bytes, &lane->batch) == 3, "a lane is garbled");
    lane->payload = aligned_alloc(LINE, (lane->bytes / LINE + 1) * LINE);
    for (int at = 0; at < lane->bytes; at += 8) lane->payload[at / 8] = at;
    lane->sent = two_blocks(lane->bytes);
    lane->received = two_blocks(lane->bytes);
    MPI_Win_allocate(lane->batch * lane->bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &lane->target, &lane->window);
    MPI_Win_lock_all(0, lane->window);
}

static MPI_Win share_lines(void) {
    MPI_Win window;
    MPI_Aint size;
    int unit;
    MPI_Win_allocate_shared(rank == 0 ? sizeof *shared : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &window);
    MPI_Win_shared_query(window, 0, &size, &unit, &shared);
    if (rank == 0) memset(shared, 0, sizeof *shared);
    return window;
}

static void pin(int cpu) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    require(sched_setaffinity(0, sizeof cpus, &cpus) == 0, "cannot pin; choose other CPUs with --cpus");
}

static int connect_control(const char *directory) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/control", directory);
    int control = socket(AF_UNIX, SOCK_STREAM, 0);
    require(connect(control, (struct sockaddr *) &address, sizeof address) == 0, "cannot reach the control socket");
    return control;
}

int main(int argc, char **argv) {
    static struct lane lanes[MAX_LANES];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int count = argc - 4;
    require(count > 0 && count <= MAX_LANES, "usage: mpi DIRECTORY CPU0 CPU1 LANE...");
    MPI_Win lines = share_lines();
    for (int i = 0; i < count; i++) open_lane(&lanes[i], argv[4 + i]);
    pin(atoi(argv[2 + rank]));

    int control = connect_control(argv[1]);
    FILE *rounds = fdopen(control, "r"), *answers = fdopen(control, "w");
    fprintf(answers, "%d\n", rank);
    long long nanos;
    while (fflush(answers) == 0 && fscanf(rounds, "%lld", &nanos) == 1) {
        for (int i = 0, lane; i < count && fscanf(rounds, "%d", &lane) == 1; i++) run(&lanes[lane], nanos, answers);
        fputs("0\n", answers);
    }

    for (int i = 0; i < count; i++) {
        MPI_Win_unlock_all(lanes[i].window);
        MPI_Win_free(&lanes[i].window);
    }
    MPI_Win_free(&lines);
    return MPI_Finalize();
}
