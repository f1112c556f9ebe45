/* A message. Its views own a reference to it, and it keeps the memory mapped for them after it has ended. */
#include "native.h"

Message *new_message(void)
{
    Message *message = (Message *)PyType_GenericAlloc(&MessageType, 0);
    if (message) {
        message->forks = fork_count;
    }
    return message;
}

static void release_memory(Message *message)
{
    if (message->retained) {
        message->retained = false;
        pigeonhole_memory_release(message->fields.memory);
    }
}

Message *recycle_message(Message *message)
{
    message->valid = false;
    if (Py_REFCNT(message) > 1) {
        Py_DECREF(message);
        return NULL;
    }
    release_memory(message);
    message->deferred = false;
    return message;
}

void expire_reply(End *caller)
{
    if (caller->reply) {
        caller->reply->valid = false;
        caller->reply = NULL;
    }
}

static bool check_valid(const Message *message)
{
    if (message->forks != fork_count) {
        raise_reason("FORKED",
                     "the message belongs to the parent of this process; take bytes(message) before the fork");
        return false;
    }
    if (!message->valid) {
        PyErr_SetString(PyExc_RuntimeError,
                        message->caller
                            ? "a reply is valid only until its caller's next call or close; keep bytes(reply)"
                            : "a message is valid only until its handler returns; keep bytes(message)");
    }
    return message->valid;
}

static int message_get_buffer(Message *message, Py_buffer *view, int flags)
{
    if (!check_valid(message)) {
        return -1;
    }
    if (!message->retained) {
        message->retained = true;
        pigeonhole_memory_retain(message->fields.memory);
    }
    return PyBuffer_FillInfo(view, (PyObject *)message, (void *)message->fields.data, (Py_ssize_t)message->fields.size,
                             1, flags);
}

static PyObject *message_bytes(Message *message, PyObject *Py_UNUSED(ignored))
{
    return check_valid(message) ? PyBytes_FromStringAndSize(message->fields.data, (Py_ssize_t)message->fields.size)
                                : NULL;
}

static PyObject *message_view(PyObject *message, PyObject *Py_UNUSED(ignored))
{
    return PyMemoryView_FromObject(message);
}

static PyObject *message_defer(Message *message, PyObject *Py_UNUSED(ignored))
{
    if (!check_valid(message)) {
        return NULL;
    }
    if (!message->may_defer) {
        return raise_reason("BAD_STATE", "a request or a reply cannot be deferred; a responder can keep() a call");
    }
    message->deferred = true;
    Py_RETURN_NONE;
}

static Py_ssize_t message_length(Message *message)
{
    return (Py_ssize_t)message->fields.size;
}

/* An empty reply must not look like the None of try_reply(). */
static int message_is_true(PyObject *Py_UNUSED(message))
{
    return 1;
}

static PyObject *message_tag(Message *message, void *Py_UNUSED(closure))
{
    return PyLong_FromUnsignedLong(message->fields.tag);
}

static PyObject *message_slot(Message *message, void *Py_UNUSED(closure))
{
    return PyLong_FromUnsignedLong(message->fields.slot);
}

static PyObject *message_position(Message *message, void *Py_UNUSED(closure))
{
    return PyLong_FromLongLong(message->fields.position);
}

static PyObject *message_may_be_repeat(Message *message, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(message->fields.may_be_repeat);
}

static PyObject *message_sender_name(Message *message, void *Py_UNUSED(closure))
{
    const char *name = message->fields.sender_name;
    return check_valid(message) ? PyUnicode_DecodeUTF8(name, (Py_ssize_t)strlen(name), "replace") : NULL;
}

static PyObject *message_repr(Message *message)
{
    return PyUnicode_FromFormat("<pigeonhole.Message at %lld: tag %u, %zu bytes%s>",
                                (long long)message->fields.position, message->fields.tag, message->fields.size,
                                message->valid ? "" : ", ended");
}

static void message_dealloc(Message *message)
{
    release_memory(message);
    if (message->caller && message->caller->reply == message) {
        message->caller->reply = NULL;
    }
    Py_XDECREF(message->caller);
    PyObject_Free(message);
}

static PyMethodDef methods[] = {
    METHOD("__bytes__", message_bytes, METH_NOARGS, "Copy the payload."),
    METHOD("view", message_view, METH_NOARGS, "view($self)\n--\n\nReturn a read-only memoryview, with no copy."),
    METHOD("defer", message_defer, METH_NOARGS, "defer($self)\n--\n\nLeave the message for a later poll."),
    {0},
};

static PyGetSetDef properties[] = {
    {"tag", (getter)message_tag, NULL, "The tag that it was sent with.", NULL},
    {"slot", (getter)message_slot, NULL, "The sender's slot or the caller's cell; 0 in a topic.", NULL},
    {"position", (getter)message_position, NULL, "Its position in the slot, or its number in the topic.", NULL},
    {"may_be_repeat", (getter)message_may_be_repeat, NULL, "Whether a handler may have seen it before.", NULL},
    {"sender_name", (getter)message_sender_name, NULL, "The name of a mailbox's sender, or ''.", NULL},
    {0},
};

PyTypeObject MessageType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole.Message",
    .tp_doc = "A read-only buffer in shared memory, valid until its handler returns or its caller calls again.",
    .tp_basicsize = sizeof(Message),
    .tp_dealloc = (destructor)message_dealloc,
    .tp_repr = (reprfunc)message_repr,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = (getbufferproc)message_get_buffer},
    .tp_as_sequence = &(PySequenceMethods){.sq_length = (lenfunc)message_length},
    .tp_as_number = &(PyNumberMethods){.nb_bool = message_is_true},
    .tp_methods = methods,
    .tp_getset = properties,
};
