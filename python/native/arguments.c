/* Reads arguments without building a tuple or a dictionary, which would cost more than a send. */
#include "native.h"

static int index_of(const Signature *signature, PyObject *keyword)
{
    for (int i = 0; i < MAX_PARAMETERS && signature->names[i]; i++) {
        if (PyUnicode_CompareWithASCIIString(keyword, signature->names[i]) == 0) {
            return i;
        }
    }
    return -1;
}

bool parse_arguments(const Signature *signature, FAST_ARGUMENTS, PyObject *values[MAX_PARAMETERS])
{
    if (count > signature->positional) {
        PyErr_Format(PyExc_TypeError, "expected at most %d positional argument(s), not %zd; give the others by keyword",
                     signature->positional, count);
        return false;
    }
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        values[i] = i < count ? args[i] : NULL;
    }
    for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
        int index = index_of(signature, keyword);
        if (index < 0 || values[index]) {
            PyErr_Format(PyExc_TypeError, index < 0 ? "unexpected keyword argument %R" : "%R is given twice", keyword);
            return false;
        }
        values[index] = args[count + i];
    }
    for (int i = 0; i < signature->required && i < MAX_PARAMETERS; i++) {
        if (!values[i]) {
            PyErr_Format(PyExc_TypeError, "the argument '%s' is missing", signature->names[i]);
            return false;
        }
    }
    return true;
}

/* A missing value leaves `result` as it is. */
bool parse_in_range(PyObject *value, const char *name, long long min, long long max, long long *result)
{
    if (!value) {
        return true;
    }
    int overflow = 0;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (number == -1 && PyErr_Occurred()) {
        return false;
    }
    if (overflow || number < min || number > max) {
        PyErr_Format(PyExc_ValueError, "%s must be from %lld to %lld, not %R", name, min, max, value);
        return false;
    }
    *result = number;
    return true;
}

bool parse_tag(PyObject *value, uint32_t *tag)
{
    long long number = 0;
    bool parsed = parse_in_range(value, "tag", 0, PIGEONHOLE_MAX_TAG, &number);
    *tag = (uint32_t)number;
    return parsed;
}

bool parse_size(PyObject *value, size_t *size)
{
    long long number = (long long)*size;
    bool parsed = parse_in_range(value, "size", 0, INT32_MAX, &number);
    *size = (size_t)number;
    return parsed;
}

/* None, or a missing value, means for ever. */
bool parse_seconds(PyObject *value, const char *name, int64_t *nanos)
{
    *nanos = PIGEONHOLE_FOREVER;
    if (!value || value == Py_None) {
        return true;
    }
    double seconds = PyFloat_AsDouble(value);
    if (seconds == -1 && PyErr_Occurred()) {
        return false;
    }
    if (isnan(seconds)) {
        PyErr_Format(PyExc_ValueError, "%s must be a number of seconds, not %R", name, value);
        return false;
    }
    double exact = seconds * (double)PIGEONHOLE_SECOND;
    if (exact < (double)PIGEONHOLE_FOREVER) {
        *nanos = exact > 0 ? (int64_t)exact : 0;
    }
    return true;
}

/* None means the library's default. */
bool parse_spin(PyObject *value, int64_t *spin_ns)
{
    *spin_ns = 0;
    if (value == Py_None) {
        return true;
    }
    if (!parse_seconds(value, "spin", spin_ns)) {
        return false;
    }
    if (*spin_ns == 0) {
        *spin_ns = PIGEONHOLE_NO_SPIN;
    }
    return true;
}

bool parse_source(PyObject *value, Source *source)
{
    if (PyBytes_CheckExact(value)) {
        source->buf = PyBytes_AS_STRING(value);
        source->len = PyBytes_GET_SIZE(value);
        source->obj = NULL;
        return true;
    }
    if (PyObject_GetBuffer(value, source, PyBUF_SIMPLE) == 0) {
        return true;
    }
    if (!PyObject_CheckBuffer(value)) {
        return false;
    }
    PyErr_Clear(); /* a buffer with strides, such as a column of an array, is gathered first */
    PyObject *gathered = PyBytes_FromObject(value);
    bool parsed = gathered && PyObject_GetBuffer(gathered, source, PyBUF_SIMPLE) == 0;
    Py_XDECREF(gathered);
    return parsed;
}

void release_source(Source *source)
{
    if (source->obj) {
        PyBuffer_Release(source);
    }
}
