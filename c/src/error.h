/* Each thread's last failure. */
#pragma once

#include <pigeonhole.h>

#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/** Returns from the enclosing function if a step fails. */
#define TRY(step)                                                                                                      \
    do {                                                                                                               \
        int failure_ = (int)(step);                                                                                    \
        if (UNLIKELY(failure_ < 0)) {                                                                                  \
            return failure_;                                                                                           \
        }                                                                                                              \
    } while (0)

/** Records a message, and yields the code. */
#define FAIL(code, ...) (ph_describe(__VA_ARGS__), (int)(code))

/** Records what could not be done, followed by the text of errno, and yields PIGEONHOLE_SYSTEM. */
#define FAIL_ERRNO(...) (ph_describe_errno(__VA_ARGS__), (int)PIGEONHOLE_SYSTEM)

/** Returns from the enclosing function if an argument is NULL. */
#define REQUIRE(argument) TRY((argument) == NULL ? FAIL(PIGEONHOLE_BAD_ARGUMENT, "%s is NULL", #argument) : 0)

/** The arguments may include the last message. Both keep errno. */
COLD __attribute__((format(printf, 1, 2))) void ph_describe(const char *format, ...);
COLD __attribute__((format(printf, 1, 2))) void ph_describe_errno(const char *format, ...);
