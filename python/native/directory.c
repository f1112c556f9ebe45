/* An open mailbox, service or topic, and the opening of its ends. The public classes in Python check the options. */
#include "native.h"

typedef enum Kind { MAILBOX, SERVICE, TOPIC } Kind;

typedef struct Directory {
    PyObject_HEAD void *handle;
    Kind kind;
    int users; /* the threads that use the handle without the GIL; the last of them finishes a close */
    bool closed;
} Directory;

typedef struct Attachment {
    Role role;
    const char *name;
    int64_t spin_ns;
    int manual_commit;
    int delivery;
    int start;
} Attachment;

static void close_if_unused(Directory *directory)
{
    if (!directory->closed || directory->users > 0) {
        return;
    }
    if (directory->kind == MAILBOX) {
        pigeonhole_mailbox_close(directory->handle);
    } else if (directory->kind == SERVICE) {
        pigeonhole_service_close(directory->handle);
    } else {
        pigeonhole_topic_close(directory->handle);
    }
    directory->handle = NULL;
}

static bool check_directory(const Directory *directory)
{
    static const char *const messages[] = {"the mailbox is closed", "the service is closed", "the topic is closed"};
    if (directory->closed) {
        raise_reason("CLOSED", messages[directory->kind]);
    }
    return !directory->closed;
}

/* Without the GIL. */
static int open_directory(Directory *directory, const char *where, const uint32_t sizes[4], const char *group,
                          bool must_exist, int64_t spin_ns)
{
    if (directory->kind == MAILBOX) {
        pigeonhole_mailbox_options options = {
            .senders = sizes[0], .slot_bytes = sizes[1], .unix_group = group, .must_exist = must_exist};
        return pigeonhole_mailbox_open(where, &options, (pigeonhole_mailbox **)&directory->handle);
    }
    if (directory->kind == SERVICE) {
        pigeonhole_service_options options = {.callers = sizes[0],
                                              .max_message_bytes = sizes[1],
                                              .unix_group = group,
                                              .must_exist = must_exist,
                                              .spin_ns = spin_ns};
        return pigeonhole_service_open(where, &options, (pigeonhole_service **)&directory->handle);
    }
    pigeonhole_topic_options options = {.subscribers = sizes[0],
                                        .ring_bytes = sizes[1],
                                        .latest_tags = sizes[2],
                                        .latest_bytes = sizes[3],
                                        .unix_group = group,
                                        .must_exist = must_exist};
    return pigeonhole_topic_open(where, &options, (pigeonhole_topic **)&directory->handle);
}

static PyObject *directory_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    int kind = 0;
    const char *where = NULL;
    const char *group = NULL;
    int create = 0;
    PyObject *spin = NULL;
    int64_t spin_ns = 0;
    uint32_t sizes[4] = {0};
    if (!PyArg_ParseTuple(args, "iyzpO|IIII", &kind, &where, &group, &create, &spin, sizes, sizes + 1, sizes + 2,
                          sizes + 3) ||
        !parse_spin(spin, &spin_ns)) {
        return NULL;
    }
    Directory *directory = (Directory *)type->tp_alloc(type, 0);
    if (!directory) {
        return NULL;
    }
    directory->kind = (Kind)kind;
    Wait wait = wait_for(NULL, PIGEONHOLE_FOREVER);
    int code = 0;
    do {
        begin_slice(&wait);
        code = open_directory(directory, where, sizes, group, !create, spin_ns);
        end_slice(&wait);
    } while (code == PIGEONHOLE_INTERRUPTED && may_go_on(&wait));
    if (code < 0) {
        raise_code(code);
        Py_CLEAR(directory);
    }
    return (PyObject *)directory;
}

/* Without the GIL. */
static int open_end(void *directory, const Attachment *wanted, int64_t standby_ns, void **end)
{
    switch (wanted->role) {
    case SENDER:
        return pigeonhole_sender_stand_by(directory, wanted->name, standby_ns, (pigeonhole_sender **)end);
    case RECEIVER: {
        pigeonhole_receiver_options options = {
            .standby_ns = standby_ns, .spin_ns = wanted->spin_ns, .manual_commit = wanted->manual_commit};
        return pigeonhole_receiver_open(directory, &options, (pigeonhole_receiver **)end);
    }
    case CALLER:
        return pigeonhole_caller_open(directory, (pigeonhole_caller **)end);
    case RESPONDER:
        return pigeonhole_responder_open(directory, standby_ns, (pigeonhole_responder **)end);
    case PUBLISHER:
        return pigeonhole_publisher_open(directory, standby_ns, (pigeonhole_publisher **)end);
    default: {
        pigeonhole_subscriber_options options = {.delivery = (pigeonhole_delivery)wanted->delivery,
                                                 .start = (pigeonhole_start)wanted->start,
                                                 .name = wanted->name,
                                                 .standby_ns = standby_ns,
                                                 .spin_ns = wanted->spin_ns};
        return pigeonhole_subscriber_open(directory, &options, (pigeonhole_subscriber **)end);
    }
    }
}

static bool find_role(const Directory *directory, PyTypeObject *type, Role *role)
{
    PyTypeObject *const types[ROLES] = {&SenderType,    &ReceiverType,  &CallerType,
                                        &ResponderType, &PublisherType, &SubscriberType};
    static const Kind kinds[ROLES] = {MAILBOX, MAILBOX, SERVICE, SERVICE, TOPIC, TOPIC};
    for (*role = 0; *role < ROLES; ++*role) {
        if (kinds[*role] == directory->kind && PyType_IsSubtype(type, types[*role])) {
            return true;
        }
    }
    PyErr_Format(PyExc_TypeError, "%R is no end of this directory", type);
    return false;
}

static int stand_by(Directory *directory, const Attachment *wanted, int64_t timeout_ns, End *end)
{
    Wait wait = wait_for(NULL, timeout_ns);
    int code = 0;
    do {
        int64_t slice = begin_slice(&wait); /* a slice of 0 would be refused, and not time out */
        code = open_end(directory->handle, wanted, slice == 0 && timeout_ns > 0 ? 1 : slice, &end->handle);
        end_slice(&wait);
    } while (is_unfinished(&wait, code) && may_go_on(&wait) && check_directory(directory));
    return code;
}

static PyObject *directory_attach(Directory *directory, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"type", "name", "timeout", "spin", "manual_commit", "delivery", "start", NULL};
    PyTypeObject *type = NULL;
    PyObject *timeout = NULL;
    PyObject *spin = Py_None;
    Attachment wanted = {0};
    int64_t timeout_ns = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O!|zOOpii", names, &PyType_Type, &type, &wanted.name, &timeout,
                                     &spin, &wanted.manual_commit, &wanted.delivery, &wanted.start) ||
        (timeout && !parse_seconds(timeout, "timeout", &timeout_ns)) || !parse_spin(spin, &wanted.spin_ns) ||
        !find_role(directory, type, &wanted.role)) {
        return NULL;
    }
    End *end = (End *)type->tp_alloc(type, 0);
    if (!end || !check_directory(directory)) {
        Py_XDECREF(end);
        return NULL;
    }
    end->role = wanted.role;
    end->forks = fork_count;
    directory->users++;
    int code = stand_by(directory, &wanted, timeout_ns, end);
    if (code < 0) {
        raise_code(code);
        Py_CLEAR(end);
    }
    directory->users--;
    close_if_unused(directory);
    return (PyObject *)end;
}

static PyObject *directory_describe(Directory *directory, PyObject *Py_UNUSED(ignored))
{
    if (!check_directory(directory)) {
        return NULL;
    }
    void *handle = directory->handle;
    if (directory->kind == MAILBOX) {
        pigeonhole_mailbox_options sizes = pigeonhole_mailbox_sizes(handle);
        return Py_BuildValue("y(KII)", pigeonhole_mailbox_path(handle),
                             (unsigned long long)pigeonhole_mailbox_id(handle), sizes.senders, sizes.slot_bytes);
    }
    if (directory->kind == SERVICE) {
        pigeonhole_service_options sizes = pigeonhole_service_sizes(handle);
        return Py_BuildValue("y(II)", pigeonhole_service_path(handle), sizes.callers, sizes.max_message_bytes);
    }
    pigeonhole_topic_options sizes = pigeonhole_topic_sizes(handle);
    return Py_BuildValue("y(KIIII)", pigeonhole_topic_path(handle), (unsigned long long)pigeonhole_topic_id(handle),
                         sizes.subscribers, sizes.ring_bytes, sizes.latest_tags, sizes.latest_bytes);
}

static PyObject *directory_remove_cursor(Directory *directory, PyObject *args)
{
    const char *name = NULL;
    if (!PyArg_ParseTuple(args, "s:remove_cursor", &name) || !check_directory(directory)) {
        return NULL;
    }
    return bool_or_raise(directory->kind == TOPIC ? pigeonhole_topic_remove_cursor(directory->handle, name) : 0);
}

static PyObject *directory_delete(PyObject *Py_UNUSED(type), PyObject *args)
{
    int kind = 0;
    const char *where = NULL;
    if (!PyArg_ParseTuple(args, "iy", &kind, &where)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    int code = (kind == MAILBOX   ? pigeonhole_mailbox_delete
                : kind == SERVICE ? pigeonhole_service_delete
                                  : pigeonhole_topic_delete)(where);
    PyEval_RestoreThread(thread);
    return bool_or_raise(code);
}

static PyObject *directory_close(Directory *directory, PyObject *Py_UNUSED(ignored))
{
    directory->closed = true;
    close_if_unused(directory);
    Py_RETURN_NONE;
}

static PyObject *directory_closed(Directory *directory, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(directory->closed);
}

static void directory_dealloc(Directory *directory)
{
    directory->closed = true;
    close_if_unused(directory);
    PyObject_Free(directory);
}

static PyMethodDef methods[] = {
    METHOD("attach", directory_attach, METH_VARARGS | METH_KEYWORDS, NULL),
    METHOD("describe", directory_describe, METH_NOARGS, NULL),
    METHOD("remove_cursor", directory_remove_cursor, METH_VARARGS, NULL),
    METHOD("delete", directory_delete, METH_VARARGS | METH_STATIC, NULL),
    METHOD("close", directory_close, METH_NOARGS, NULL),
    {0},
};

static PyGetSetDef properties[] = {
    {"closed", (getter)directory_closed, NULL, NULL, NULL},
    {0},
};

PyTypeObject DirectoryType = {
    STATIC_TYPE,
    .tp_name = "pigeonhole._native.Directory",
    .tp_basicsize = sizeof(Directory),
    .tp_new = directory_new,
    .tp_dealloc = (destructor)directory_dealloc,
    .tp_methods = methods,
    .tp_getset = properties,
};
