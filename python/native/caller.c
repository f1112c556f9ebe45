/* A caller. Its reply owns a reference to it, so that `service.caller().call(data)` leaves the reply valid. */
#include "native.h"

/* Takes the reference to `reply`. `code` is as from pigeonhole_try_reply(). */
static PyObject *reply_or_raise(End *end, Message *reply, int code)
{
    if (code > 0) {
        reply->valid = true;
        reply->caller = (End *)Py_NewRef(end);
        expire_reply(end);
        end->reply = reply;
        return (PyObject *)reply;
    }
    Py_DECREF(reply);
    if (code == 0) {
        Py_RETURN_NONE;
    }
    return code == PIGEONHOLE_BAD_STATE || PyErr_Occurred()
               ? raise_code(code)
               : raise_failed_call(code, pigeonhole_may_have_run(end->handle));
}

static PyObject *await_reply(End *end, int64_t timeout_ns)
{
    Message *reply = new_message();
    if (!reply) {
        return NULL;
    }
    Wait wait = wait_for(end, timeout_ns);
    while (true) {
        int64_t slice = begin_slice(&wait);
        int code = wait.last ? pigeonhole_await_reply(end->handle, slice, &reply->fields)
                             : pigeonhole_try_reply(end->handle, slice, &reply->fields);
        end_slice(&wait);
        if (code != PIGEONHOLE_INTERRUPTED && (code != 0 || wait.last)) {
            return reply_or_raise(end, reply, code < 0 ? code : 1);
        }
        if (!may_go_on(&wait)) {
            pigeonhole_await_reply(end->handle, 0, &reply->fields); /* gives the call up */
            Py_DECREF(reply);
            return NULL;
        }
    }
}

static PyObject *start(End *end, bool and_wait, PyObject *values[MAX_PARAMETERS])
{
    uint32_t tag = 0;
    int64_t timeout_ns = 0;
    Source source;
    if (!parse_tag(values[1], &tag) || !parse_seconds(values[2], "timeout", &timeout_ns) ||
        !parse_source(values[0], &source)) {
        return NULL;
    }
    PyObject *result = NULL;
    if (enter(end)) {
        expire_reply(end);
        int code = pigeonhole_start_call(end->handle, tag, source.buf, (size_t)source.len);
        result = leave_with(end, code >= 0 && and_wait ? await_reply(end, timeout_ns) : none_or_raise(code));
    }
    release_source(&source);
    return result;
}

static PyObject *caller_call(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"data", "tag", "timeout"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? start(end, true, values) : NULL;
}

static PyObject *caller_start(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"data", "tag"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? start(end, false, values) : NULL;
}

static PyObject *caller_claim(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"size", "tag"}};
    PyObject *values[MAX_PARAMETERS];
    size_t size = 0;
    uint32_t tag = 0;
    if (!parse_arguments(&signature, args, count, keywords, values) || !parse_size(values[0], &size) ||
        !parse_tag(values[1], &tag) || !enter(end)) {
        return NULL;
    }
    expire_reply(end);
    Claim *claim = new_claim();
    return leave_with(
        end,
        claim ? claim_or_raise(claim, end, pigeonhole_caller_claim(end->handle, tag, size, &claim->fields)) : NULL);
}

static PyObject *caller_await_reply(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {0, 0, {"timeout"}};
    PyObject *values[MAX_PARAMETERS];
    int64_t timeout_ns = 0;
    if (!parse_arguments(&signature, args, count, keywords, values) ||
        !parse_seconds(values[0], "timeout", &timeout_ns) || !enter(end)) {
        return NULL;
    }
    return leave_with(end, await_reply(end, timeout_ns));
}

static PyObject *caller_try_reply(End *end, PyObject *Py_UNUSED(ignored))
{
    if (!enter(end)) {
        return NULL;
    }
    Message *reply = new_message();
    return leave_with(end,
                      reply ? reply_or_raise(end, reply, pigeonhole_try_reply(end->handle, 0, &reply->fields)) : NULL);
}

static PyObject *caller_has_responder(End *end, PyObject *Py_UNUSED(ignored))
{
    return enter_briefly(end) ? leave_with(end, bool_or_raise(pigeonhole_has_responder(end->handle))) : NULL;
}

static PyMethodDef methods[] = {
    FAST_METHOD("call", caller_call,
                "call($self, data, *, tag=0, timeout=None)\n--\n\nSend a buffer, and wait for the reply."),
    FAST_METHOD("start", caller_start, "start($self, data, *, tag=0)\n--\n\nStart a call, without waiting."),
    FAST_METHOD("claim", caller_claim,
                "claim($self, size, *, tag=0)\n--\n\nReturn a Claim whose commit starts a call."),
    FAST_METHOD("await_reply", caller_await_reply,
                "await_reply($self, *, timeout=None)\n--\n\nWait for the reply. A timeout gives the call up."),
    METHOD("try_reply", caller_try_reply, METH_NOARGS,
           "try_reply($self)\n--\n\nReturn the reply, or None while the call goes on."),
    METHOD("has_responder", caller_has_responder, METH_NOARGS, "has_responder($self)\n--\n\nSay whether one is alive."),
    {0},
};

PyTypeObject CallerType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Caller",
    .tp_base = &SelectableType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = methods,
};
