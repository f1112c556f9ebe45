/* Senders and publishers. Each tries with the GIL, and releases it only to wait for room. */
#include "native.h"

#include "../library/src/binding.h"

static int64_t write_now(End *end, uint32_t tag, const Source *source)
{
    return end->role == SENDER ? pigeonhole_try_send(end->handle, tag, source->buf, (size_t)source->len)
                               : pigeonhole_try_publish(end->handle, tag, source->buf, (size_t)source->len);
}

static int64_t write_waiting(End *end, uint32_t tag, const Source *source, int64_t timeout_ns)
{
    Wait wait = wait_for(end, timeout_ns);
    int64_t result = 0;
    ph_set_retrying(end->handle, true);
    do {
        int64_t slice = begin_slice(&wait);
        result = end->role == SENDER ? pigeonhole_send(end->handle, tag, source->buf, (size_t)source->len, slice)
                                     : pigeonhole_publish(end->handle, tag, source->buf, (size_t)source->len, slice);
        end_slice(&wait);
    } while (is_unfinished(&wait, result) && may_go_on(&wait));
    ph_set_retrying(end->handle, false);
    return result;
}

typedef enum Attempt { TRY, WAIT, RETRY } Attempt;

static PyObject *write_message(End *end, Attempt attempt, PyObject *values[MAX_PARAMETERS])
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
        int64_t position = attempt == RETRY ? PIGEONHOLE_FULL : write_now(end, tag, &source);
        if (position != PIGEONHOLE_FULL) {
            result = int_or_raise(position);
        } else {
            result = attempt != TRY ? int_or_raise(write_waiting(end, tag, &source, timeout_ns)) : Py_NewRef(Py_None);
        }
        result = leave_with(end, result);
    }
    release_source(&source);
    return result;
}

static PyObject *writer_write(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"data", "tag", "timeout"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? write_message(end, WAIT, values) : NULL;
}

static PyObject *writer_try_write(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"data", "tag"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? write_message(end, TRY, values) : NULL;
}

/* Goes on with a write that has been refused, and so has been counted. */
static PyObject *writer_retry(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"data", "tag", "timeout"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? write_message(end, RETRY, values) : NULL;
}

static int claim_waiting(End *end, uint32_t tag, size_t size, int64_t timeout_ns, pigeonhole_claim *claim)
{
    Wait wait = wait_for(end, timeout_ns);
    int result = 0;
    ph_set_retrying(end->handle, true);
    do {
        int64_t slice = begin_slice(&wait);
        result = end->role == SENDER ? pigeonhole_sender_claim(end->handle, tag, size, slice, claim)
                                     : pigeonhole_publisher_claim(end->handle, tag, size, slice, claim);
        end_slice(&wait);
    } while (is_unfinished(&wait, result) && may_go_on(&wait));
    ph_set_retrying(end->handle, false);
    return result;
}

static PyObject *claim_room(End *end, bool may_wait, PyObject *values[MAX_PARAMETERS])
{
    size_t size = 0;
    uint32_t tag = 0;
    int64_t timeout_ns = 0;
    if (!parse_size(values[0], &size) || !parse_tag(values[1], &tag) ||
        !parse_seconds(values[2], "timeout", &timeout_ns) || !enter(end)) {
        return NULL;
    }
    PyObject *result = NULL;
    Claim *claim = new_claim();
    if (claim) {
        int code = end->role == SENDER ? pigeonhole_sender_try_claim(end->handle, tag, size, &claim->fields)
                                       : pigeonhole_publisher_try_claim(end->handle, tag, size, &claim->fields);
        if (code == PIGEONHOLE_FULL && may_wait) {
            code = claim_waiting(end, tag, size, timeout_ns, &claim->fields);
        }
        result = claim_or_raise(claim, end, code);
    }
    return leave_with(end, result);
}

static PyObject *writer_claim(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"size", "tag", "timeout"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? claim_room(end, true, values) : NULL;
}

static PyObject *writer_try_claim(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"size", "tag"}};
    PyObject *values[MAX_PARAMETERS];
    return parse_arguments(&signature, args, count, keywords, values) ? claim_room(end, false, values) : NULL;
}

static PyObject *sender_await_handled(End *end, FAST_ARGUMENTS)
{
    static const Signature signature = {1, 1, {"position", "timeout"}};
    PyObject *values[MAX_PARAMETERS];
    long long position = 0;
    int64_t timeout_ns = 0;
    if (!parse_arguments(&signature, args, count, keywords, values) ||
        !parse_in_range(values[0], "position", 0, INT64_MAX, &position) ||
        !parse_seconds(values[1], "timeout", &timeout_ns) || !enter(end)) {
        return NULL;
    }
    Wait wait = wait_for(end, timeout_ns);
    int code = 0;
    do {
        code = pigeonhole_await_handled(end->handle, position, begin_slice(&wait));
        end_slice(&wait);
    } while (is_unfinished(&wait, code) && may_go_on(&wait));
    return leave_with(end, none_or_raise(code));
}

static PyObject *sender_is_handled(End *end, PyObject *value)
{
    long long position = 0;
    if (!parse_in_range(value, "position", 0, INT64_MAX, &position) || !enter_briefly(end)) {
        return NULL;
    }
    return leave_with(end, bool_or_raise(pigeonhole_is_handled(end->handle, position)));
}

static PyObject *sender_has_receiver(End *end, PyObject *Py_UNUSED(ignored))
{
    return enter_briefly(end) ? leave_with(end, bool_or_raise(pigeonhole_has_receiver(end->handle))) : NULL;
}

static PyObject *sender_slot(End *end, void *Py_UNUSED(closure))
{
    return check_open(end) ? PyLong_FromUnsignedLong(pigeonhole_sender_slot(end->handle)) : NULL;
}

static const char CLAIM_DOC[] =
    "claim($self, size, *, tag=0, timeout=None)\n--\n\nWait for room, and return a Claim to write in place.";
static const char TRY_CLAIM_DOC[] =
    "try_claim($self, size, *, tag=0)\n--\n\nReturn a Claim, or None if there is no room.";

static PyMethodDef sender_methods[] = {
    FAST_METHOD(
        "send", writer_write,
        "send($self, data, *, tag=0, timeout=None)\n--\n\nWait for room, send a buffer and return its position."),
    FAST_METHOD("try_send", writer_try_write,
                "try_send($self, data, *, tag=0)\n--\n\nSend a buffer and return its position, or None without room."),
    FAST_METHOD("claim", writer_claim, CLAIM_DOC),
    FAST_METHOD("try_claim", writer_try_claim, TRY_CLAIM_DOC),
    FAST_METHOD("_retry", writer_retry, NULL),
    FAST_METHOD("await_handled", sender_await_handled,
                "await_handled($self, position, *, timeout=None)\n--\n\nWait until a message has been handled."),
    METHOD("is_handled", sender_is_handled, METH_O,
           "is_handled($self, position, /)\n--\n\nSay whether a message has been handled."),
    METHOD("has_receiver", sender_has_receiver, METH_NOARGS, "has_receiver($self)\n--\n\nSay whether one is alive."),
    {0},
};

static PyGetSetDef sender_properties[] = {
    {"slot", (getter)sender_slot, NULL, "The number of the sender's slot.", NULL},
    {0},
};

static PyMethodDef publisher_methods[] = {
    FAST_METHOD("publish", writer_write,
                "publish($self, data, *, tag=0, timeout=None)\n--\n\nWait for room, publish and return the number."),
    FAST_METHOD("try_publish", writer_try_write,
                "try_publish($self, data, *, tag=0)\n--\n\nPublish and return the number, or None without room."),
    FAST_METHOD("claim", writer_claim, CLAIM_DOC),
    FAST_METHOD("try_claim", writer_try_claim, TRY_CLAIM_DOC),
    FAST_METHOD("_retry", writer_retry, NULL),
    {0},
};

PyTypeObject SenderType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Sender",
    .tp_base = &EndType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = sender_methods,
    .tp_getset = sender_properties,
};

PyTypeObject PublisherType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Publisher",
    .tp_base = &EndType,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_methods = publisher_methods,
};
