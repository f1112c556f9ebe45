/* A claim. An end does not wait while it has one, so the GIL is enough to guard a commit or an abort. */
#include "native.h"

Claim *new_claim(void)
{
    return (Claim *)PyType_GenericAlloc(&ClaimType, 0);
}

PyObject *claim_or_raise(Claim *claim, End *end, int result)
{
    if (result < 0) {
        PyObject *nothing = result == PIGEONHOLE_FULL && !PyErr_Occurred() ? Py_NewRef(Py_None) : raise_code(result);
        Py_DECREF(claim);
        return nothing;
    }
    claim->end = (End *)Py_NewRef(end);
    end->claim = claim;
    return (PyObject *)claim;
}

static void detach(Claim *claim)
{
    claim->end->claim = NULL;
    Py_CLEAR(claim->end);
}

void abort_claim(Claim *claim)
{
    if (claim->end) {
        pigeonhole_abort(&claim->fields);
        detach(claim);
    }
}

static bool check_claim(Claim *claim)
{
    if (!claim->end) {
        raise_reason("BAD_STATE", "the claim has ended, by a commit or a close");
        return false;
    }
    return check_open(claim->end);
}

static int claim_get_buffer(Claim *claim, Py_buffer *view, int flags)
{
    if (!check_claim(claim)) {
        return -1;
    }
    if (!claim->retained) {
        claim->retained = claim->fields.memory;
        pigeonhole_memory_retain(claim->retained);
    }
    return PyBuffer_FillInfo(view, (PyObject *)claim, claim->fields.data, (Py_ssize_t)claim->fields.capacity, 0, flags);
}

static PyObject *claim_view(PyObject *claim, PyObject *Py_UNUSED(ignored))
{
    return PyMemoryView_FromObject(claim);
}

static PyObject *claim_commit(Claim *claim, FAST_ARGUMENTS)
{
    static const Signature signature = {0, 1, {"size"}};
    PyObject *values[MAX_PARAMETERS];
    size_t size = claim->fields.capacity;
    if (!parse_arguments(&signature, args, count, keywords, values) ||
        !parse_size(values[0] == Py_None ? NULL : values[0], &size) || !check_claim(claim)) {
        return NULL;
    }
    PyObject *position = int_or_raise(pigeonhole_commit(&claim->fields, size));
    if (!claim->fields.data) {
        detach(claim);
    }
    return position;
}

static PyObject *claim_close(Claim *claim, PyObject *Py_UNUSED(ignored))
{
    abort_claim(claim);
    Py_RETURN_NONE;
}

static PyObject *claim_enter(Claim *claim, PyObject *Py_UNUSED(ignored))
{
    return check_claim(claim) ? Py_NewRef(claim) : NULL;
}

static PyObject *claim_capacity(Claim *claim, void *Py_UNUSED(closure))
{
    return check_claim(claim) ? PyLong_FromSize_t(claim->fields.capacity) : NULL;
}

static void claim_dealloc(Claim *claim)
{
    abort_claim(claim);
    if (claim->retained) {
        pigeonhole_memory_release(claim->retained);
    }
    PyObject_Free(claim);
}

static PyMethodDef methods[] = {
    METHOD("view", claim_view, METH_NOARGS, "view($self)\n--\n\nReturn a writable memoryview, with no copy."),
    FAST_METHOD("commit", claim_commit,
                "commit($self, size=None)\n--\n\nSend the first `size` bytes, or all. Return the position."),
    METHOD("close", claim_close, METH_NOARGS, "close($self)\n--\n\nSend nothing, unless it has been committed."),
    METHOD("__enter__", claim_enter, METH_NOARGS, NULL),
    METHOD("__exit__", claim_close, METH_VARARGS, NULL),
    {0},
};

static PyGetSetDef properties[] = {
    {"capacity", (getter)claim_capacity, NULL, "How many bytes you may write.", NULL},
    {0},
};

PyTypeObject ClaimType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole.Claim",
    .tp_doc = "A writable buffer in shared memory, which commit() sends. It is not cleared.",
    .tp_basicsize = sizeof(Claim),
    .tp_dealloc = (destructor)claim_dealloc,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = (getbufferproc)claim_get_buffer},
    .tp_methods = methods,
    .tp_getset = properties,
};
