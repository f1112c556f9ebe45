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

/* In a buffer's format, O is an object, and the names of fields stand between colons. */
static bool format_has_objects(const char *format)
{
    for (bool in_name = false; format && *format; format++) {
        in_name ^= *format == ':';
        if (*format == 'O' && !in_name) {
            return true;
        }
    }
    return false;
}

static bool dtype_has_objects(PyObject *value)
{
    PyObject *dtype = PyObject_GetAttrString(value, "dtype");
    PyObject *answer = dtype ? PyObject_GetAttrString(dtype, "hasobject") : NULL;
    bool has_objects = answer == Py_True;
    PyErr_Clear();
    Py_XDECREF(answer);
    Py_XDECREF(dtype);
    return has_objects;
}

/* Gets a buffer, unless it holds the addresses of objects. */
static bool get_plain_buffer(PyObject *value, Source *source)
{
    if (PyObject_GetBuffer(value, source, PyBUF_FULL_RO) == 0) {
        if (!format_has_objects(source->format)) {
            return true;
        }
        PyBuffer_Release(source);
    } else {
        PyErr_Clear(); /* numpy has no format for some types, such as dates, but still gives their bytes */
        if (!PyObject_CheckBuffer(value) || !dtype_has_objects(value)) {
            return PyObject_GetBuffer(value, source, PyBUF_STRIDES) == 0;
        }
    }
    PyErr_Format(PyExc_TypeError,
                 "this %s holds Python objects, whose addresses mean nothing to another process; convert it to a type "
                 "of fixed size, as with astype(float), or serialize it",
                 Py_TYPE(value)->tp_name);
    return false;
}

bool parse_source(PyObject *value, Source *source)
{
    if (PyBytes_CheckExact(value)) {
        source->buf = PyBytes_AS_STRING(value);
        source->len = PyBytes_GET_SIZE(value);
        source->obj = NULL;
        return true;
    }
    if (!get_plain_buffer(value, source)) {
        return false;
    }
    if (PyBuffer_IsContiguous(source, 'C')) {
        return true;
    }
    PyBuffer_Release(source); /* a buffer with strides, such as a column of an array, is gathered first */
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
