/* Each test runs in a process and a directory of its own. The program's argument chooses tests by file or by name. */
#pragma once

#include <pigeonhole.h>

#include <string.h>
#include <sys/types.h>

/** A wait that only a fault makes time out. */
#define PATIENCE (60 * PIGEONHOLE_SECOND)

struct test {
    const char *file;
    const char *name;
    void (*run)(void);
    struct test *next;
};

void add_test(struct test *test);

#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void)                                                          \
    {                                                                                                                  \
        static struct test test = {__FILE__, #name, name, NULL};                                                       \
        add_test(&test);                                                                                               \
    }                                                                                                                  \
    static void name(void)

_Noreturn void fail_test(const char *file, int line, const char *what);
void expect_equal(const char *file, int line, const char *what, int64_t expected, int64_t actual);
int64_t expect_success(const char *file, int line, const char *what, int64_t result);
void expect_text(const char *file, int line, const char *part, const char *text, bool is_whole);

#define CHECK(condition) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, #condition))
#define EQUAL(expected, actual) expect_equal(__FILE__, __LINE__, #actual, (int64_t)(expected), (int64_t)(actual))
#define TEXT(expected, actual) expect_text(__FILE__, __LINE__, expected, actual, true)
#define OK(call) expect_success(__FILE__, __LINE__, #call, call)
/** The call fails with that code, and the message has that text in it. */
#define FAILS(code, text, call)                                                                                        \
    (EQUAL(PIGEONHOLE_##code, call), expect_text(__FILE__, __LINE__, text, pigeonhole_error_message(), false))

/** Repeats a condition until it holds. The test's alarm ends a wait that never would. */
#define AWAIT(condition)                                                                                               \
    while (!(condition)) {                                                                                             \
        nap();                                                                                                         \
    }

void nap(void);

/** Runs `body` in a child, and returns once that has called ready() or stay(). */
pid_t spawn(void (*body)(void));
void ready(void);
/** Says that the child is ready, and waits to be killed. */
_Noreturn void stay(void);
void kill_child(pid_t child);
/** Waits for a child, which must have passed all of its checks. */
void join_child(pid_t child);

uint64_t peek(const char *file, off_t offset);
void poke(const char *file, off_t offset, uint64_t value);
void copy_file(const char *from, const char *to);
bool exists(const char *path);
bool is_locked(const char *file, off_t byte);
bool is_readable(int descriptor);
int count_descriptors(void);

/** Moves the test to a directory that a reboot would leave. Returns false if the machine has none to hand. */
bool move_to_disk(void);

/** The next of a fixed sequence of numbers. */
uint32_t next_random(void);
