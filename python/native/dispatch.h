/* The handlers that the library calls, which in turn call Python's. */
#ifndef PIGEONHOLE_DISPATCH_H
#define PIGEONHOLE_DISPATCH_H

#include "native.h"

/* One poll or receive. The first message of a slice takes the GIL back, and the rest of that slice keeps it. */
typedef struct Dispatch {
    Wait wait;
    PyObject *handler;
    Message *spare; /* used again for as long as no handler keeps it */
    int handled;
    bool deferred;
} Dispatch;

int on_message(void *context, const pigeonhole_message *fields);
int on_call(void *context, const pigeonhole_message *request, pigeonhole_claim *reply);

/* Copies a reply into its claim, and commits it. Returns false after raising. */
bool commit_reply(pigeonhole_claim *reply, const Source *source);

#endif
