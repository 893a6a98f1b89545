#include "task.h"

#include "buffer.h"
#include "codec.h"

int read_task(PyObject *module, PyObject *object, Task *task) {
    enum { CONVERT, CODEC, DECODES, NULLS_ERRORS, PARAM_NAME, BARE_QUERY, COUNT };
    if (!PyTuple_Check(object) || PyTuple_GET_SIZE(object) != COUNT)
        return PyErr_Format(PyExc_TypeError, "expected a Task"), -1;
    PyObject *codec = PyTuple_GET_ITEM(object, CODEC), *name = PyTuple_GET_ITEM(object, PARAM_NAME);
    *task = (Task){.state = state_of(module),
                   .object = object,
                   .direction = PyTuple_GET_ITEM(object, DECODES) == Py_True ? DECODE : ENCODE,
                   .finds_param = PyBytes_Check(name),
                   .param.bare_query = PyTuple_GET_ITEM(object, BARE_QUERY) == Py_True};
    if (task->finds_param)
        task->param.name =
            (Span){(const uint8_t *)PyBytes_AS_STRING(name), (size_t)PyBytes_GET_SIZE(name)};
    return codec == Py_None || (task->config = config_of(task->state, codec)) ? 0 : -1;
}

static PyObject *decode_param(const Task *task, Source url, bool as_text) {
    uint8_t stack[SHORT_SIZE + KERNEL_SLACK];
    Buffer copy = {stack, 0, sizeof stack, true};
    if (!buffer_reserve(&copy, url.length + KERNEL_SLACK)) return PyErr_NoMemory();
    Span value;
    task->config->kernel->find_params(&task->param, &(Span){url.data, url.length}, 1, copy.data,
                                      &value);
    Source source = span_source(value);
    PyObject *result = !value.data ? Py_NewRef(Py_None)
                       : as_text   ? decode_utf8_part(task->config, value)
                                   : decode_source(task->config, &source, false);
    buffer_free(&copy);
    return result;
}

static PyObject *try_param(const Task *task, PyObject *url, bool *judged) {
    if (PyBytes_CheckExact(url)) return decode_param(task, bytes_source(url), false);
    if (PyUnicode_IS_ASCII(url)) return decode_param(task, text_source(url), true);
    PyObject *utf8 = PyUnicode_AsUTF8String(url);
    if (utf8)
        Py_SETREF(utf8, decode_param(task, bytes_source(utf8), true));
    else if (decline_on(PyExc_UnicodeError))
        *judged = false;
    return utf8;
}

PyObject *try_row(const Task *task, PyObject *value) {
    const Config *config = task->config;
    if (!config || !is_plain_value(value)) return NULL;
    bool judged = task->direction == DECODE && !config->charset; // declining means a bad escape
    PyObject *result = task->finds_param ? try_param(task, value, &judged)
                                         : convert_object(config, task->direction, value);
    if (result) return result;
    if (!PyErr_Occurred())
        return judged && config->policy == ERRORS_NULL ? Py_NewRef(Py_None) : NULL;
    decline_on(PyExc_UnicodeError); // Python adds the row
    return NULL;
}
