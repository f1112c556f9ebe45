/* The ends that can sleep on a descriptor, in a selector or an event loop. */
#include "native.h"

static int descriptor(End *end)
{
    switch (end->role) {
    case RECEIVER:
        return pigeonhole_receiver_fd(end->handle);
    case SUBSCRIBER:
        return pigeonhole_subscriber_fd(end->handle);
    case RESPONDER:
        return pigeonhole_responder_fd(end->handle);
    default:
        return pigeonhole_caller_fd(end->handle);
    }
}

static int prepare_wait(End *end)
{
    switch (end->role) {
    case RECEIVER:
        return pigeonhole_receiver_prepare_wait(end->handle);
    case SUBSCRIBER:
        return pigeonhole_subscriber_prepare_wait(end->handle);
    case RESPONDER:
        return pigeonhole_responder_prepare_wait(end->handle);
    default:
        return pigeonhole_caller_prepare_wait(end->handle);
    }
}

static PyObject *selectable_fileno(End *end, PyObject *Py_UNUSED(ignored))
{
    return enter_briefly(end) ? leave_with(end, int_or_raise(descriptor(end))) : NULL;
}

static PyObject *selectable_prepare_wait(End *end, PyObject *Py_UNUSED(ignored))
{
    if (!enter(end)) {
        return NULL;
    }
    int millis = prepare_wait(end);
    return leave_with(end, millis < 0 ? raise_code(millis) : PyFloat_FromDouble(millis / 1e3));
}

static PyMethodDef methods[] = {
    METHOD("fileno", selectable_fileno, METH_NOARGS, "fileno($self)\n--\n\nReturn a descriptor to watch for reading."),
    METHOD(
        "prepare_wait", selectable_prepare_wait, METH_NOARGS,
        "prepare_wait($self)\n--\n\nAsk peers to make the descriptor readable. Return the longest wait, in seconds."),
    {0},
};

PyTypeObject SelectableType = {
    STATIC_TYPE,           .tp_name = "pigeonhole._native.Selectable",
    .tp_base = &EndType,   .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = methods,
};
