/*
 * Descriptors and mappings that a forked child must not keep. In the child the descriptors are closed, which leaves the
 * parent's locks alone, and the mappings are blanked. Every end then finds that its epoch has gone, so no fast path
 * needs a check of its own.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/** All zeros is no descriptor. */
struct descriptor {
    int number;
    unsigned generation;
};

/** Takes the result of a call that opens a descriptor, with no fork in between. A failure keeps its errno. */
#define OWN(opening) (ph_hold_forks(), ph_own(opening))

void ph_hold_forks(void);
struct descriptor ph_own(int number);

/** Returns the number, or -1 if there is none or it was the parent's. Safe in a signal handler. */
int ph_fd(struct descriptor descriptor);

/** Closes it if this process has it, and keeps errno. */
void ph_close(struct descriptor *descriptor);

struct mapping {
    char *base;
    size_t bytes;
    struct mapping *next;
};

/** Maps a whole file shared. Returns false with errno. */
bool ph_map(struct mapping *mapping, int file, size_t bytes);

/** Puts private zeros in the place of the file, so that a pointer that was kept can do no harm. */
void ph_blank(struct mapping *mapping);

void ph_unmap(struct mapping *mapping);

/** Takes the page faults of a part now, so that no message waits for one. */
void ph_prefault(void *start, size_t bytes);
