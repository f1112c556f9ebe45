/* Receivers, subscribers and responders: the ends that run handlers. */
#include "dispatch.h"

enum { DEFAULT_LIMIT = 256 };

static int poll_once(End *end, Dispatch *dispatch, int limit)
{
    switch (end->role) {
    case RECEIVER:
        return pigeonhole_receiver_poll(end->handle, on_message, dispatch, limit);
    case SUBSCRIBER:
        return pigeonhole_subscriber_poll(end->handle, on_message, dispatch, limit);
    default:
        return pigeonhole_responder_poll(end->handle, on_call, dispatch, limit);
    }
}

static int receive_once(End *end, Dispatch *dispatch, int limit, int64_t slice)
{
    switch (end->role) {
    case RECEIVER:
        return pigeonhole_receiver_receive(end->handle, on_message, dispatch, limit, slice);
    case SUBSCRIBER:
        return pigeonhole_subscriber_receive(end->handle, on_message, dispatch, limit, slice);
    default:
        return pigeonhole_responder_receive(end->handle, on_call, dispatch, limit, slice);
    }
}

static bool take_wakeup(End *end)
{
    bool woken = end->woken;
    end->woken = false;
    return woken;
}

static int receive(End *end, Dispatch *dispatch, int limit)
{
    Wait *wait = &dispatch->wait;
    int code = poll_once(end, dispatch, limit);
    while ((code == PIGEONHOLE_INTERRUPTED || code == 0) && !dispatch->deferred) {
        if (!may_go_on(wait)) {
            return PIGEONHOLE_INTERRUPTED;
        }
        /* The library may still have a wakeup that was taken here, and then ends a slice early. */
        if (take_wakeup(end) || is_over(wait)) {
            return 0;
        }
        code = receive_once(end, dispatch, limit, begin_slice(wait));
        end_slice(wait);
    }
    return code;
}

static PyObject *handle(End *end, bool may_wait, PyObject *values[MAX_PARAMETERS])
{
    long long limit = DEFAULT_LIMIT;
    int64_t timeout_ns = 0;
    if (!PyCallable_Check(values[0])) {
        return PyErr_Format(PyExc_TypeError, "the handler must be callable, not %R", values[0]);
    }
    if (!parse_in_range(values[1], "limit", 1, INT_MAX, &limit) || !parse_seconds(values[2], "timeout", &timeout_ns) ||
        !enter(end)) {
        return NULL;
    }
    Dispatch dispatch = {.wait = wait_for(end, timeout_ns), .handler = values[0]};
    int code = may_wait ? receive(end, &dispatch, (int)limit) : poll_once(end, &dispatch, (int)limit);
    Py_XDECREF(dispatch.spare);
    if (PyErr_Occurred()) {
        return leave_with(end, NULL);
    }
    if (end->closed && dispatch.handled > 0) {
        return leave_with(end, PyLong_FromLong(dispatch.handled));
    }
    return leave_with(end, check_open(end) ? int_or_raise(code) : NULL);
}

static PyObject *reader_poll(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"handler", "limit"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? handle(end, false, values) : NULL;
}

static PyObject *reader_receive(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"handler", "limit", "timeout"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? handle(end, true, values) : NULL;
}

static PyObject *reader_wakeup(End *end, PyObject *Py_UNUSED(ignored))
{
    end->woken = true;
    wake(end);
    Py_RETURN_NONE;
}

static PyObject *reader_take_wakeup(End *end, PyObject *Py_UNUSED(ignored))
{
    return PyBool_FromLong(take_wakeup(end));
}

static PyObject *reader_skip_failed(End *end, PyObject *Py_UNUSED(ignored))
{
    if (!enter(end)) {
        return NULL;
    }
    return leave_with(end, bool_or_raise(end->role == RECEIVER ? pigeonhole_receiver_skip_failed(end->handle)
                                                               : pigeonhole_subscriber_skip_failed(end->handle)));
}

static PyObject *receiver_commit(End *end, PyObject *Py_UNUSED(ignored))
{
    return enter_briefly(end) ? leave_with(end, none_or_raise(pigeonhole_receiver_commit(end->handle))) : NULL;
}

static PyObject *subscriber_has_publisher(End *end, PyObject *Py_UNUSED(ignored))
{
    return enter_briefly(end) ? leave_with(end, bool_or_raise(pigeonhole_has_publisher(end->handle))) : NULL;
}

static PyObject *subscriber_missed(End *end, void *Py_UNUSED(closure))
{
    return enter_briefly(end) ? leave_with(end, PyLong_FromUnsignedLongLong(pigeonhole_subscriber_missed(end->handle)))
                              : NULL;
}

static PyObject *responder_keep(End *end, PyObject *Py_UNUSED(ignored))
{
    if (!enter_briefly(end)) {
        return NULL;
    }
    return leave_with(end, end->call && end->call->data
                               ? int_or_raise(pigeonhole_keep(end->call))
                               : raise_reason("BAD_STATE", "only a handler can keep its call, and only once"));
}

/* Answers a kept call with `source`, or fails it with `text`. */
static PyObject *answer_kept(End *end, long long ticket, const Source *source, const char *text)
{
    if (!enter_briefly(end)) {
        return NULL;
    }
    pigeonhole_claim reply;
    int code = pigeonhole_claim_reply(end->handle, ticket, &reply);
    if (code <= 0) {
        return leave_with(end, bool_or_raise(code));
    }
    if (text) {
        code = pigeonhole_fail(&reply, text);
        return leave_with(end, bool_or_raise(code < 0 ? code : 1));
    }
    bool answered = commit_reply(&reply, source);
    pigeonhole_abort(&reply);
    return leave_with(end, answered ? Py_NewRef(Py_True) : NULL);
}

static PyObject *responder_reply(End *end, PyObject *args)
{
    long long ticket = 0;
    PyObject *data = NULL;
    Source source;
    if (!PyArg_ParseTuple(args, "LO:reply", &ticket, &data) || !parse_source(data, &source)) {
        return NULL;
    }
    PyObject *result = answer_kept(end, ticket, &source, NULL);
    release_source(&source);
    return result;
}

static PyObject *responder_fail(End *end, PyObject *args)
{
    long long ticket = 0;
    const char *text = NULL;
    return PyArg_ParseTuple(args, "Ls:fail", &ticket, &text) ? answer_kept(end, ticket, NULL, text) : NULL;
}

static const char SKIP_DOC[] = "skip_failed($self)\n--\n\nDrop the message whose handler raised. Say if there was one.";

static PyMethodDef reader_methods[] = {
    FAST_METHOD("poll", reader_poll,
                "poll($self, handler, *, limit=256)\n--\n\nHandle what is there, without waiting. Return how many."),
    FAST_METHOD("receive", reader_receive,
                "receive($self, handler, *, limit=256, timeout=None)\n--\n\n"
                "Poll, and sleep until there is something. Return how many: 0 after the timeout or a wakeup."),
    METHOD("wakeup", reader_wakeup, METH_NOARGS,
           "wakeup($self)\n--\n\nEnd the current receive, or else the next. Any thread may call it."),
    METHOD("_take_wakeup", reader_take_wakeup, METH_NOARGS, NULL),
    {0},
};

static PyMethodDef receiver_methods[] = {
    METHOD("commit", receiver_commit, METH_NOARGS,
           "commit($self)\n--\n\nWith manual_commit, mark as handled every message whose handler has returned."),
    METHOD("skip_failed", reader_skip_failed, METH_NOARGS, SKIP_DOC),
    {0},
};

static PyMethodDef subscriber_methods[] = {
    METHOD("has_publisher", subscriber_has_publisher, METH_NOARGS,
           "has_publisher($self)\n--\n\nSay whether one is alive."),
    METHOD("skip_failed", reader_skip_failed, METH_NOARGS, SKIP_DOC),
    {0},
};

static PyGetSetDef subscriber_properties[] = {
    {"missed", (getter)subscriber_missed, NULL, "How many messages a lossy subscriber has lost.", NULL},
    {0},
};

static PyMethodDef responder_methods[] = {
    METHOD("keep", responder_keep, METH_NOARGS,
           "keep($self)\n--\n\nIn a handler, keep its call to answer later. Return a ticket."),
    METHOD("reply", responder_reply, METH_VARARGS,
           "reply($self, ticket, data, /)\n--\n\nAnswer a kept call. Return False if it has ended."),
    METHOD("fail", responder_fail, METH_VARARGS,
           "fail($self, ticket, text, /)\n--\n\nFail a kept call. Return False if it has ended."),
    {0},
};

PyTypeObject ReaderType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Reader",
    .tp_base = &SelectableType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = reader_methods,
};

PyTypeObject ReceiverType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Receiver",
    .tp_base = &ReaderType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = receiver_methods,
};

PyTypeObject SubscriberType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Subscriber",
    .tp_base = &ReaderType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = subscriber_methods,
    .tp_getset = subscriber_properties,
};

PyTypeObject ResponderType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Responder",
    .tp_base = &ReaderType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = responder_methods,
};
