"""Compares languages and libraries between two processes. bin/compare-languages builds the workers and runs it.

A worker reads lines of "JOB SIZE COUNT". The follower says that it is ready, and the leader then sends COUNT messages.
In the job "echo" the follower answers each, and in the others only the last. The leader prints the nanoseconds.
"""

import argparse
import contextlib
import fcntl
import multiprocessing.connection
import os
import socket
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
CPUS = sorted(os.sched_getaffinity(0))
PLACES = {
    "on a CPU each": ({CPUS[0]}, {CPUS[-1]}),
    "on one CPU": ({CPUS[0]}, {CPUS[0]}),
    "unpinned": (set(CPUS), set(CPUS)),
}
JOBS = {"echo": "Round trip", "stream": "Stream", "array": "numpy array", "sum": "numpy array, summed"}


class Pair:
    """A leader and a follower, which wait on their input between slices and so take no CPU."""

    def __init__(self, stack, name, leader, follower, descriptors=()):
        self.name = name
        self.workers = []
        for command in leader, follower:
            worker = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1, pass_fds=descriptors
            )
            stack.enter_context(worker)
            stack.callback(worker.kill)
            self.workers.append(worker)

    def run(self, place, job, size, count):
        """Return the nanoseconds for each message."""
        for worker, cpus in zip(self.workers, PLACES[place], strict=True):
            for thread in os.listdir(f"/proc/{worker.pid}/task"):
                with contextlib.suppress(ProcessLookupError):
                    os.sched_setaffinity(int(thread), cpus)
            print(job, size, count, file=worker.stdin)
        waiting = {worker.stdout: worker for worker in self.workers}
        total = 0
        while waiting:
            for output in multiprocessing.connection.wait(waiting):
                total += int(output.readline() or sys.exit(f"a worker of {self.name} has died"))
                del waiting[output]
        return total / count


@dataclass
class SetUp:
    pair: Pair
    place: str
    job: str
    size: int
    nanos: float = 1e6

    def slice(self, seconds):
        """Run for about so long, judging by the last slice."""
        self.nanos = self.pair.run(self.place, self.job, self.size, max(4, int(seconds * 1e9 / self.nanos)))
        return self.nanos

    def trial(self, seconds):
        return min(self.slice(seconds / 4) for _ in range(5))


def measure(options, job, size, *contenders):
    """Each contender is a list of (pair, place). Print ours, the first, against the best of the others."""
    best = [
        min((SetUp(pair, place, job, size) for pair, place in contender), key=lambda it: it.trial(options.slice))
        for contender in contenders
    ]
    for _ in range(options.rounds // 3):  # for the JIT
        for set_up in best:
            set_up.slice(options.slice)
    slices = [[] for _ in best]
    for turn in range(options.rounds):
        for index in sorted(range(len(best)), reverse=turn % 2 == 1):
            slices[index].append(best[index].slice(options.slice))

    ours, theirs = slices[0], min(slices[1:], key=statistics.median)
    ratios = [a / b if job == "echo" else b / a for a, b in zip(ours, theirs, strict=True)]
    low, median, high = statistics.quantiles(ratios)
    unit = "of the time" if job == "echo" else "times the rate"
    print(f"{JOBS[job]}, {size:,} B: {median:.2f} {unit} (quartiles {low:.2f} to {high:.2f})")
    for set_up, nanos in zip(best, slices, strict=True):
        print(f"  {statistics.median(nanos):12,.1f} ns each  {set_up.pair.name}, {set_up.place}", flush=True)


def new_directory(stack):
    return stack.enter_context(tempfile.TemporaryDirectory(dir=os.environ.get("PIGEONHOLE_DIR", "/dev/shm")))


def compare_c(options, stack):
    java = [
        options.java,
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
    ]
    java += ["-cp", options.class_path, "Worker"]
    contenders = []
    for name, leader in ("C to Java", [options.c]), ("Java to Java", java):
        directory = new_directory(stack)
        pair = Pair(stack, name, [*leader, "leader", directory], [*java, "follower", directory])
        contenders.append([(pair, "on a CPU each")])
    for job in "stream", "echo":
        for size in 32, 64, 1024:
            measure(options, job, size, *contenders)


def python_pair(stack, library, variant, leader_ends=(), follower_ends=()):
    directory = new_directory(stack)
    commands = [
        [sys.executable, Path(__file__).with_name("worker.py"), role, directory, library, variant, *map(str, ends)]
        for role, ends in [("leader", leader_ends), ("follower", follower_ends)]
    ]
    return Pair(stack, f"{library} ({variant})", *commands, descriptors={*leader_ends, *follower_ends})


def pipe_pairs(stack):
    """Both kinds of multiprocessing.Pipe, with buffers as large as the system allows."""
    ends = [stack.enter_context(end) for duplex in (True, False, False) for end in multiprocessing.Pipe(duplex)]
    left, right, read_back, write_back, read_out, write_out = (end.fileno() for end in ends)
    with socket.socket(fileno=os.dup(left)) as sending:
        sending.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MIB)
    with contextlib.suppress(PermissionError):
        fcntl.fcntl(write_out, fcntl.F_SETPIPE_SZ, MIB)
    return [
        python_pair(stack, "pipe", "duplex", (left, left), (right, right)),
        python_pair(stack, "pipe", "one each way", (read_back, write_out), (read_out, write_back)),
    ]


def anywhere(*pairs):
    return [(pair, place) for pair in pairs for place in PLACES]


def compare_python(options, stack):
    # The peers allocate each large message. This spares them the page faults of fresh memory.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(32 * MIB), MALLOC_TRIM_THRESHOLD_=str(256 * MIB))
    ours = [(python_pair(stack, "pigeonhole", "default spin"), "on a CPU each")]
    pipes = anywhere(*pipe_pairs(stack))
    small = anywhere(python_pair(stack, "pyzmq", "blocking"), python_pair(stack, "pyzmq", "spinning"))
    large = anywhere(python_pair(stack, "pyzmq", "arrays-copied"), python_pair(stack, "pyzmq", "arrays-uncopied"))
    for job in "echo", "stream":
        measure(options, job, 64, ours, small, pipes)
    for job in "array", "sum":
        measure(options, job, MIB, ours, large, pipes)


def main():
    parser = argparse.ArgumentParser(prog="bin/compare-languages")
    for name in "--c", "--java", "--class-path":
        parser.add_argument(name, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=["c", "python"], help="run one of the two comparisons")
    parser.add_argument("--rounds", type=int, default=21, help="slices of each contender, at least 2 (21)")
    parser.add_argument("--slice", type=float, default=0.1, help="seconds in a slice (0.1)")
    options = parser.parse_args()
    if options.rounds < 2 or not options.slice > 0:
        parser.error("--rounds must be at least 2, and --slice above 0")
    if len(CPUS) < 2:
        parser.error("it needs two CPUs")
    for name, compare in ("c", compare_c), ("python", compare_python):
        if options.only in (None, name):
            with contextlib.ExitStack() as stack:
                compare(options, stack)


main()
