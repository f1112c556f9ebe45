/* What all ends share: one user at a time, and a close from any thread, from a handler, or after a fork. */
#include "native.h"

#include <time.h>

unsigned fork_count;

static const char *const NOUNS[ROLES] = {"sender", "receiver", "caller", "responder", "publisher", "subscriber"};

static bool refuse(const End *end, const char *reason, const char *why)
{
    char message[160];
    PyOS_snprintf(message, sizeof message, "the %s %s", NOUNS[end->role], why);
    raise_reason(reason, message);
    return false;
}

bool check_open(End *end)
{
    if (end->closed || !end->handle) {
        return refuse(end, "CLOSED", "is closed");
    }
    return end->forks == fork_count ||
           refuse(end, "FORKED", "belongs to the parent of this process; open another after the fork");
}

bool enter_briefly(End *end)
{
    if (!check_open(end)) {
        return false;
    }
    PyThreadState *thread = PyThreadState_Get();
    if (end->depth > 0 && end->user != thread) {
        return refuse(end, "BAD_STATE", "is in use by another thread; give each thread its own, or take a lock");
    }
    end->user = thread;
    end->depth++;
    return true;
}

bool enter(End *end)
{
    if (!enter_briefly(end)) {
        return false;
    }
    if (end->depth > 1 || end->claim) {
        end->depth--;
        return refuse(end, "BAD_STATE",
                      end->claim ? "has an open claim; commit or close it first"
                                 : "cannot do that inside its own handler or wait");
    }
    return true;
}

static void close_handle(Role role, void *handle)
{
    switch (role) {
    case SENDER:
        pigeonhole_sender_close(handle);
        break;
    case RECEIVER:
        pigeonhole_receiver_close(handle);
        break;
    case CALLER:
        pigeonhole_caller_close(handle);
        break;
    case RESPONDER:
        pigeonhole_responder_close(handle);
        break;
    case PUBLISHER:
        pigeonhole_publisher_close(handle);
        break;
    default:
        pigeonhole_subscriber_close(handle);
    }
}

static void free_handle(End *end)
{
    expire_reply(end);
    if (end->claim) {
        abort_claim(end->claim);
    }
    close_handle(end->role, end->handle);
    end->handle = NULL;
}

PyObject *leave_with(End *end, PyObject *result)
{
    if (--end->depth == 0 && end->closed) {
        free_handle(end);
    }
    return result;
}

void wake(End *end)
{
    if (!end->handle || end->forks != fork_count) {
        return;
    }
    if (end->role == RECEIVER) {
        pigeonhole_receiver_wakeup(end->handle);
    } else if (end->role == RESPONDER) {
        pigeonhole_responder_wakeup(end->handle);
    } else if (end->role == SUBSCRIBER) {
        pigeonhole_subscriber_wakeup(end->handle);
    }
}

/* Waits for a thread that is in the library, but never for a handler, which might be waiting for this thread. */
static void end_wait(End *end)
{
    wake(end);
    while (end->waiting) {
        PyThreadState *thread = PyEval_SaveThread();
        nanosleep(&(struct timespec){.tv_nsec = PIGEONHOLE_MILLISECOND}, NULL);
        PyEval_RestoreThread(thread);
    }
}

static PyObject *end_close(End *end, PyObject *Py_UNUSED(ignored))
{
    end->closed = true;
    if (end->depth == 0) {
        free_handle(end);
    } else if (end->waiting && end->forks == fork_count) {
        end_wait(end);
    }
    Py_RETURN_NONE;
}

static PyObject *end_enter(End *end, PyObject *Py_UNUSED(ignored))
{
    return check_open(end) ? Py_NewRef(end) : NULL;
}

static PyObject *end_closed(End *end, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(end->closed);
}

static void end_dealloc(PyObject *self)
{
    End *end = (End *)self;
    close_handle(end->role, end->handle);
    if (end->weak_references) {
        PyObject_ClearWeakRefs(self);
    }
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef methods[] = {
    METHOD("close", end_close, METH_NOARGS, "close($self)\n--\n\nGive up the end. Any thread may call it."),
    METHOD("__enter__", end_enter, METH_NOARGS, NULL),
    METHOD("__exit__", end_close, METH_VARARGS, NULL),
    {0},
};

static PyGetSetDef properties[] = {
    {"closed", (getter)end_closed, NULL, "Whether close() has been called.", NULL},
    {0},
};

PyTypeObject EndType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.End",
    .tp_basicsize = sizeof(End),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_dealloc = end_dealloc,
    .tp_weaklistoffset = offsetof(End, weak_references),
    .tp_methods = methods,
    .tp_getset = properties,
};
