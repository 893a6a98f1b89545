// Plan.convert_lines, for the command.
#include "convert.h"

#include "../core/lines/lines.h"

static bool read_fields(PyObject *numbers, Buffer *fields) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(numbers); i++) {
        const unsigned long number = PyLong_AsUnsignedLong(PyTuple_GET_ITEM(numbers, i));
        if (PyErr_Occurred()) return false;
        const uint32_t field = (uint32_t)smaller(number, UINT32_MAX);
        if (!buffer_append(fields, &field, sizeof field)) return PyErr_NoMemory();
    }
    return true;
}

// Gives the output, and how many bytes and line ends of the block it covers.
static PyObject *run(const CallObject *call, bool is_text, const LineFormat *format, Span block) {
    Converter *converter = calloc(1, sizeof *converter);
    if (!converter) return PyErr_NoMemory();
    Buffer out = {0};
    size_t used = 0;
    PythonHost host;
    host_start(&host, call, true, false);
    if (converter_start(converter, call->calls[is_text], &host.host))
        used = convert_lines(converter, format, block, &out);
    const size_t lines = call->plan.values.kernel->count_byte(block.data, used, '\n');
    const bool failed = converter->fault.kind == FAULT_HOST_FAILED;
    host_enter_python(&host);
    host_finish(&host, failed ? &converter->fault : NULL);
    const char *data = out.data ? (const char *)out.data : "";
    PyObject *result = failed ? NULL
                              : Py_BuildValue("y#nn", data, (Py_ssize_t)out.size, (Py_ssize_t)used,
                                              (Py_ssize_t)lines);
    buffer_free(&out);
    converter_free(converter);
    free(converter);
    return result;
}

PyObject *convert_block_of_lines(const CallObject *call, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"", "is_text", "fields", "delimiter", NULL};
    Py_buffer block;
    PyObject *numbers;
    int is_text;
    char delimiter;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "y*$pO!c", keywords, &block, &is_text,
                                     &PyTuple_Type, &numbers, &delimiter))
        return NULL;
    Buffer fields = {0};
    PyObject *result = NULL;
    if (read_fields(numbers, &fields)) {
        const LineFormat format = {(uint8_t)delimiter, ITEMS(uint32_t, fields),
                                   ITEM_COUNT(uint32_t, fields)};
        result = run(call, is_text, &format, (Span){block.buf, (size_t)block.len});
    }
    buffer_free(&fields);
    PyBuffer_Release(&block);
    return result;
}
