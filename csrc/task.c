#include "task.h"

#include "codec.h"

int read_task(PyObject *module, PyObject *object, Task *task) {
    PyObject *convert, *codec;
    const char *name;
    Py_ssize_t name_size;
    int decodes, bare_query, nulls_errors;
    if (!PyArg_ParseTuple(object, "OOppz#p", &convert, &codec, &decodes, &nulls_errors, &name,
                          &name_size, &bare_query))
        return -1;
    *task = (Task){.state = state_of(module),
                   .object = object,
                   .direction = decodes ? DECODE : ENCODE,
                   .finds_param = name != NULL,
                   .param = {{(const uint8_t *)name, name ? (size_t)name_size : 0}, bare_query}};
    return codec == Py_None || (task->config = config_of(task->state, codec)) ? 0 : -1;
}

static PyObject *decode_param(const Task *task, Source url, bool as_text) {
    Span value = {url.data, url.length};
    task->config->kernel->find_params(&task->param, &value, 1);
    if (!value.data) Py_RETURN_NONE;
    if (as_text) return decode_utf8_part(task->config, value);
    Source source = span_source(value);
    return decode_source(task->config, &source, false);
}

static PyObject *try_param(const Task *task, PyObject *url, bool *judged) {
    if (PyBytes_CheckExact(url)) return decode_param(task, bytes_source(url), false);
    if (PyUnicode_IS_ASCII(url)) return decode_param(task, text_source(url), true);
    PyObject *utf8 = PyUnicode_AsUTF8String(url);
    if (utf8) {
        Py_SETREF(utf8, decode_param(task, bytes_source(utf8), true));
    } else if (PyErr_ExceptionMatches(PyExc_UnicodeError)) {
        PyErr_Clear();
        *judged = false;
    }
    return utf8;
}

PyObject *try_row(const Task *task, PyObject *value) {
    const Config *config = task->config;
    if (!config || !(is_plain_text(value) || PyBytes_CheckExact(value))) return NULL;
    bool judged = task->direction == DECODE && !config->charset; // declining means a bad escape
    PyObject *result = task->finds_param ? try_param(task, value, &judged)
                                         : convert_object(config, task->direction, value);
    if (result) return result;
    if (!PyErr_Occurred())
        return judged && config->policy == ERRORS_NULL ? Py_NewRef(Py_None) : NULL;
    if (PyErr_ExceptionMatches(PyExc_UnicodeError)) PyErr_Clear(); // Python adds the row
    return NULL;
}
