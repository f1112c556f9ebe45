/* What the files of the extension share. Everything here needs the GIL unless it says otherwise. */
#ifndef PIGEONHOLE_NATIVE_H
#define PIGEONHOLE_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pigeonhole.h>

/* The parameters of a METH_FASTCALL | METH_KEYWORDS method after `self`, and the rows of a table of methods. */
#define FAST_ARGUMENTS PyObject *const *args, Py_ssize_t count, PyObject *keywords
#define METHOD(name, function, flags, doc)                                                                             \
    {                                                                                                                  \
        name, (PyCFunction)(void (*)(void))(function), flags, doc                                                      \
    }
#define FAST_METHOD(name, function, doc) METHOD(name, function, METH_FASTCALL | METH_KEYWORDS, doc)
#define STATIC_TYPE .ob_base = {PyObject_HEAD_INIT(NULL) 0}

/* ---- errors.c: each function returns NULL, with an exception set ------------------------------------------------- */

PyObject *raise_code(int64_t code);
PyObject *raise_failed_call(int code, bool may_have_run);
PyObject *raise_reason(const char *reason, const char *message);

/* Turn a result of the library into a Python value, or else an exception. */
PyObject *none_or_raise(int result);
PyObject *bool_or_raise(int result);
PyObject *int_or_raise(int64_t result);

/* ---- arguments.c: each function returns false after raising ------------------------------------------------------ */

enum { MAX_PARAMETERS = 3 };

typedef struct Signature {
    int required;
    int positional;
    const char *names[MAX_PARAMETERS];
} Signature;

/* Contiguous bytes that stay where they are until release_source(). */
typedef Py_buffer Source;

/* Sorts the arguments into `values`, and leaves NULL for a missing one. These may run any Python code. */
bool parse_arguments(const Signature *signature, FAST_ARGUMENTS, PyObject *values[MAX_PARAMETERS]);
bool parse_in_range(PyObject *value, const char *name, long long min, long long max, long long *result);
bool parse_tag(PyObject *value, uint32_t *tag);
bool parse_size(PyObject *value, size_t *size);
bool parse_seconds(PyObject *value, const char *name, int64_t *nanos);
bool parse_spin(PyObject *value, int64_t *spin_ns);
bool parse_source(PyObject *value, Source *source);
void release_source(Source *source);

/* ---- end.c ------------------------------------------------------------------------------------------------------- */

typedef enum Role { SENDER, RECEIVER, CALLER, RESPONDER, PUBLISHER, SUBSCRIBER, ROLES } Role;

typedef struct Message Message;
typedef struct Claim Claim;

/*
 * Any of the six ends. The library's handle is for one thread at a time, so a method brackets its use by enter() and
 * leave_with(). A close that finds the end in use only marks it, and leave_with() then frees the handle.
 */
typedef struct End {
    PyObject_HEAD void *handle;
    Role role;
    unsigned forks;      /* fork_count when it was opened */
    int depth;           /* how many calls are between enter() and leave_with() */
    PyThreadState *user; /* the thread of those calls */
    bool waiting;        /* whether that thread is in the library without the GIL */
    bool closed;
    bool woken;
    Claim *claim;           /* the open claim, which owns a reference to this end */
    Message *reply;         /* a caller's valid reply, likewise */
    pigeonhole_claim *call; /* a responder's reply while its handler runs */
    PyObject *weak_references;
} End;

/* How many forks lie between the first process and this one. */
extern unsigned fork_count;

bool check_open(End *end);
/* Begins a use that may wait or run handlers. */
bool enter(End *end);
/* Begins a short use, which the end's own handler may make too. */
bool enter_briefly(End *end);
/* Ends the use, and passes on its result. */
PyObject *leave_with(End *end, PyObject *result);
/* Ends the sleep of an end that runs handlers. */
void wake(End *end);

/* ---- wait.c ------------------------------------------------------------------------------------------------------ */

/*
 * A wait without the GIL, in slices. A signal that comes during a spin, or goes to another thread, interrupts no system
 * call, so only the end of a slice finds it.
 */
typedef struct Wait {
    End *end; /* or NULL */
    int64_t timeout_ns;
    int64_t started_at;
    bool last;
    PyThreadState *released;
} Wait;

Wait wait_for(End *end, int64_t timeout_ns);
/* Releases the GIL, and returns the length of the slice. */
int64_t begin_slice(Wait *wait);
/* Takes the GIL back, unless this thread has it already. */
void end_slice(Wait *wait);
/* Runs signal handlers. Returns false after raising, if one of them raised or the end was closed. */
bool may_go_on(const Wait *wait);
/* Whether the last slice has run, and the time is up. */
bool is_over(Wait *wait);
/* Whether a slice with this result leaves more to wait for. */
bool is_unfinished(const Wait *wait, int64_t result);

/* ---- message.c and claim.c --------------------------------------------------------------------------------------- */

struct Message {
    PyObject_HEAD pigeonhole_message fields;
    End *caller;    /* for a reply, or else NULL */
    unsigned forks; /* fork_count when it was made */
    bool valid;
    bool retained; /* whether a view may point into the memory */
    bool may_defer;
    bool deferred;
};

struct Claim {
    PyObject_HEAD pigeonhole_claim fields;
    pigeonhole_memory *retained; /* the memory that a view may point into, or NULL */
    End *end;                    /* NULL unless the claim is open */
};

Message *new_message(void);
/* Ends a message. Returns it if it can be used again, and otherwise drops the reference and returns NULL. */
Message *recycle_message(Message *message);
void expire_reply(End *caller);

Claim *new_claim(void);
/* Finishes a method that tried to fill `claim`, with the library's result. It takes the reference. */
PyObject *claim_or_raise(Claim *claim, End *end, int result);
void abort_claim(Claim *claim);

extern PyTypeObject DirectoryType, EndType, SelectableType, MessageType, ClaimType;
extern PyTypeObject SenderType, PublisherType, CallerType, ReaderType, ReceiverType, SubscriberType, ResponderType;

#endif
