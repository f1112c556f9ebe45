/* Raises the library's failures. pigeonhole._errors chooses the exception. */
#include "native.h"

static PyObject *raise_error(const char *reason, const char *message, PyObject *may_have_run)
{
    int number = errno;
    PyObject *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "backslashreplace");
    PyObject *errors = text ? PyImport_ImportModule("pigeonhole._errors") : NULL;
    PyObject *error = errors ? PyObject_CallMethod(errors, "error", "sOiO", reason, text, number, may_have_run) : NULL;
    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    }
    Py_XDECREF(error);
    Py_XDECREF(errors);
    Py_XDECREF(text);
    return NULL;
}

PyObject *raise_reason(const char *reason, const char *message)
{
    return raise_error(reason, message, Py_None);
}

PyObject *raise_code(int64_t code)
{
    return PyErr_Occurred() ? NULL : raise_reason(pigeonhole_code_name(code), pigeonhole_error_message());
}

PyObject *raise_failed_call(int code, bool may_have_run)
{
    return raise_error(pigeonhole_code_name(code), pigeonhole_error_message(), may_have_run ? Py_True : Py_False);
}

PyObject *none_or_raise(int result)
{
    return result < 0 ? raise_code(result) : Py_NewRef(Py_None);
}

PyObject *bool_or_raise(int result)
{
    return result < 0 ? raise_code(result) : PyBool_FromLong(result);
}

PyObject *int_or_raise(int64_t result)
{
    return result < 0 ? raise_code(result) : PyLong_FromLongLong(result);
}
