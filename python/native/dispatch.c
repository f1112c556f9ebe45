#include "dispatch.h"

enum { FAILED = -1 };

/* Returns false if the end was closed or inherited, so that no handler may run, or else after raising. */
static bool open_message(Dispatch *dispatch, const pigeonhole_message *fields)
{
    end_slice(&dispatch->wait);
    End *end = dispatch->wait.end;
    if (end->closed || end->forks != fork_count) {
        return false;
    }
    if (!dispatch->spare) {
        dispatch->spare = new_message();
        if (!dispatch->spare) {
            return false;
        }
    }
    dispatch->spare->fields = *fields;
    dispatch->spare->valid = true;
    dispatch->spare->may_defer = end->role != RESPONDER;
    return true;
}

static PyObject *run_handler(Dispatch *dispatch)
{
    PyObject *result = PyObject_CallOneArg(dispatch->handler, (PyObject *)dispatch->spare);
    if (result && PyCoro_CheckExact(result)) { /* it would never run, and its message would count as handled */
        PyObject *closed = PyObject_CallMethod(result, "close", NULL);
        Py_XDECREF(closed);
        Py_CLEAR(result);
        PyErr_SetString(PyExc_TypeError, "a handler cannot be a coroutine; let it start a task with bytes(message)");
    }
    return result;
}

int on_message(void *context, const pigeonhole_message *fields)
{
    Dispatch *dispatch = context;
    if (!open_message(dispatch, fields)) { /* a deferred message does not count as seen */
        return PyErr_Occurred() ? FAILED : PIGEONHOLE_DEFER;
    }
    PyObject *result = run_handler(dispatch);
    bool deferred = dispatch->spare->deferred;
    dispatch->spare = recycle_message(dispatch->spare);
    if (!result) {
        return FAILED;
    }
    Py_DECREF(result);
    dispatch->deferred = dispatch->deferred || deferred;
    dispatch->handled += !deferred;
    return deferred ? PIGEONHOLE_DEFER : PIGEONHOLE_HANDLED;
}

bool commit_reply(pigeonhole_claim *reply, const Source *source)
{
    size_t size = (size_t)source->len;
    if (size > reply->capacity) {
        PyErr_Format(PyExc_ValueError,
                     "a reply of %zu bytes is above the service's limit of %zu; raise max_message_bytes", size,
                     reply->capacity);
        return false;
    }
    if (size > 0) {
        memcpy(reply->data, source->buf, size);
    }
    int64_t code = pigeonhole_commit(reply, size);
    if (code < 0) {
        raise_code(code);
    }
    return code >= 0;
}

static bool answer(pigeonhole_claim *reply, PyObject *result)
{
    if (result == Py_None) {
        return true;
    }
    if (!reply->data) {
        raise_reason("BAD_STATE", "a handler that keeps its call must return None");
        return false;
    }
    Source source;
    if (!parse_source(result, &source)) {
        return false;
    }
    bool answered = commit_reply(reply, &source);
    release_source(&source);
    return answered;
}

/* Fails the call with the exception's text. Returns false if the exception must reach the responder's loop as well. */
static bool fail_call(pigeonhole_claim *reply)
{
    if (!reply->data) {
        return false;
    }
    PyObject *type = NULL;
    PyObject *error = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    const char *name = Py_TYPE(error)->tp_name;
    PyObject *text = PyUnicode_FromFormat("%s: %S", name, error);
    PyObject *bytes = text ? PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace") : NULL;
    pigeonhole_fail(reply, bytes ? PyBytes_AS_STRING(bytes) : name);
    Py_XDECREF(bytes);
    Py_XDECREF(text);
    PyErr_Restore(type, error, traceback);
    if (!PyErr_ExceptionMatches(PyExc_Exception)) {
        return false;
    }
    PyErr_Clear();
    return true;
}

int on_call(void *context, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    Dispatch *dispatch = context;
    if (!open_message(dispatch, request)) {
        pigeonhole_fail(reply, "the responder has stopped");
        return FAILED;
    }
    End *end = dispatch->wait.end;
    end->call = reply;
    PyObject *result = run_handler(dispatch);
    end->call = NULL;
    bool answered = result && answer(reply, result);
    Py_XDECREF(result);
    dispatch->spare = recycle_message(dispatch->spare);
    dispatch->handled++;
    return answered || fail_call(reply) ? 0 : FAILED;
}
