#include "harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ALARM_SECONDS = 120 };

static struct test *tests;
static struct test **last_link = &tests;
static int ready_pipe = -1;
static char on_disk[64];

void add_test(struct test *test)
{
    *last_link = test;
    last_link = &test->next;
}

void fail_test(const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "%s:%d: %s\n    the last error was: %s\n", file, line, what, pigeonhole_error_message());
    _exit(1);
}

void expect_equal(const char *file, int line, const char *what, int64_t expected, int64_t actual)
{
    if (expected != actual) {
        (void)fprintf(stderr, "expected %" PRId64 ", but got %" PRId64 "\n", expected, actual);
        fail_test(file, line, what);
    }
}

int64_t expect_success(const char *file, int line, const char *what, int64_t result)
{
    if (result < 0) {
        (void)fprintf(stderr, "failed with %s\n", pigeonhole_code_name(result));
        fail_test(file, line, what);
    }
    return result;
}

void expect_text(const char *file, int line, const char *part, const char *text, bool is_whole)
{
    if (is_whole ? strcmp(text, part) != 0 : strstr(text, part) == NULL) {
        (void)fprintf(stderr, "expected \"%s\",\n but got \"%s\"\n", part, text);
        fail_test(file, line, "the text differs");
    }
}

void nap(void)
{
    usleep(200);
}

static pid_t fork_to_die_with_parent(void)
{
    pid_t parent = getpid();
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) {
        _exit(1);
    }
    return child;
}

pid_t spawn(void (*body)(void))
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    pid_t child = fork_to_die_with_parent();
    if (child == 0) {
        ready_pipe = ends[1];
        body();
        _exit(0);
    }
    char byte = 0;
    close(ends[1]);
    EQUAL(1, read(ends[0], &byte, 1));
    close(ends[0]);
    return child;
}

void ready(void)
{
    EQUAL(1, write(ready_pipe, "", 1));
}

void stay(void)
{
    ready();
    for (;;) {
        pause();
    }
}

static int status_of(pid_t child)
{
    int status = 0;
    EQUAL(child, waitpid(child, &status, 0));
    return status;
}

void kill_child(pid_t child)
{
    kill(child, SIGKILL);
    EQUAL(SIGKILL, status_of(child));
}

void join_child(pid_t child)
{
    EQUAL(0, status_of(child));
}

uint64_t peek(const char *file, off_t offset)
{
    uint64_t value = 0;
    int descriptor = open(file, O_RDONLY);
    EQUAL(sizeof value, pread(descriptor, &value, sizeof value, offset));
    close(descriptor);
    return value;
}

void poke(const char *file, off_t offset, uint64_t value)
{
    int descriptor = open(file, O_WRONLY | O_CREAT, 0600);
    EQUAL(sizeof value, pwrite(descriptor, &value, sizeof value, offset));
    close(descriptor);
}

void copy_file(const char *from, const char *to)
{
    char bytes[4096];
    int source = open(from, O_RDONLY);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL, 0600);
    CHECK(source >= 0 && target >= 0);
    for (ssize_t count = read(source, bytes, sizeof bytes); count > 0; count = read(source, bytes, sizeof bytes)) {
        EQUAL(count, write(target, bytes, (size_t)count));
    }
    close(source);
    close(target);
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool is_locked(const char *file, off_t byte)
{
    struct flock lock = {.l_type = F_RDLCK, .l_start = byte, .l_len = 1};
    int descriptor = open(file, O_RDONLY);
    CHECK(fcntl(descriptor, F_GETLK, &lock) == 0);
    close(descriptor);
    return lock.l_type != F_UNLCK;
}

bool is_readable(int descriptor)
{
    struct pollfd watched = {.fd = descriptor, .events = POLLIN};
    return poll(&watched, 1, 0) == 1;
}

int count_descriptors(void)
{
    int count = 0;
    DIR *entries = opendir("/proc/self/fd");
    CHECK(entries != NULL);
    while (readdir(entries) != NULL) {
        count++;
    }
    closedir(entries);
    return count;
}

bool move_to_disk(void)
{
    struct statfs system;
    if (statfs(on_disk, &system) != 0 || system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC) {
        puts("skipped, as /var/tmp is not on a disk");
        return false;
    }
    return chdir(on_disk) == 0;
}

uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(state >> 33);
}

static int remove_entry(const char *path, const struct stat *found, int type, struct FTW *walk)
{
    (void)found, (void)type, (void)walk;
    return remove(path);
}

static bool passes(const struct test *test)
{
    char in_memory[] = "/dev/shm/pigeonhole-test-XXXXXX";
    (void)snprintf(on_disk, sizeof on_disk, "/var/tmp/pigeonhole-test-XXXXXX");
    CHECK(mkdtemp(in_memory) != NULL);
    bool has_disk = mkdtemp(on_disk) != NULL;
    (void)fflush(stdout);
    pid_t child = fork_to_die_with_parent();
    if (child == 0) {
        alarm(ALARM_SECONDS);
        CHECK(chdir(in_memory) == 0 && setenv("PIGEONHOLE_DIR", in_memory, 1) == 0);
        int descriptors = count_descriptors();
        test->run();
        EQUAL(descriptors, count_descriptors());
        exit(0); /* which lets LeakSanitizer look */
    }
    int status = status_of(child);
    nftw(in_memory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    if (has_disk) {
        nftw(on_disk, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    printf("%s %s\n", status == 0 ? "passed" : "FAILED", test->name);
    return status == 0;
}

int main(int count, char **arguments)
{
    const char *wanted = count > 1 ? arguments[1] : "";
    int ran = 0;
    int failed = 0;
    for (const struct test *test = tests; test != NULL; test = test->next) {
        if (strstr(test->file, wanted) != NULL || strstr(test->name, wanted) != NULL) {
            ran++;
            failed += !passes(test);
        }
    }
    printf("%d tests, of which %d failed\n", ran, failed);
    return ran == 0 || failed != 0;
}
