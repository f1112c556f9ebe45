/* The module pigeonhole._native. */
#include "native.h"

#include <pthread.h>

static void count_fork(void)
{
    fork_count++;
}

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pigeonhole._native", .m_size = -1};

PyMODINIT_FUNC PyInit__native(void)
{
    PyTypeObject *const types[] = {&DirectoryType,  &MessageType,    &ClaimType,  &EndType,    &SenderType,
                                   &PublisherType,  &SelectableType, &CallerType, &ReaderType, &ReceiverType,
                                   &SubscriberType, &ResponderType,  NULL};
    if (pthread_atfork(NULL, NULL, count_fork) != 0) {
        return PyErr_NoMemory();
    }
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && types[i]; i++) {
        if (PyModule_AddType(module, types[i]) < 0) {
            Py_CLEAR(module);
        }
    }
    if (module && PyModule_AddStringConstant(module, "VERSION", pigeonhole_version()) < 0) {
        Py_CLEAR(module);
    }
    return module;
}
