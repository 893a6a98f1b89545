// convert_lines, for the command.
#include "convert.h"

#include "../core/lines/lines.h"

// Gives the members of Converted in src/urlcodec/_base/lines.py.
static PyObject *run(const CallObject *call, const LineJob *job, Span block) {
    const Kernel *kernel = call->plan.values.kernel;
    Buffer out = {0};
    bool has_matched;
    Fault fault;
    PythonHost host;
    host_start(&host, true, false);
    const bool done = convert_lines(job, &host.host, block, &out, &has_matched, &fault);
    const size_t line_count = kernel->count_byte(block.data, block.size, '\n');
    const bool has_raw_bytes = job->call.is_text && !is_utf8(kernel, block);
    host_enter_python(&host);
    host_finish(&host, done ? NULL : &fault);
    PyObject *result =
        done ? Py_BuildValue("y#nNN", out.data, (Py_ssize_t)out.size, (Py_ssize_t)line_count,
                             PyBool_FromLong(has_matched), PyBool_FromLong(has_raw_bytes))
             : raise_fault(call, &fault, false);
    buffer_free(&out);
    return result;
}

PyObject *convert_block_of_lines(PyObject *module, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"block",     "call",     "other",         "is_text", "fields",
                               "delimiter", "is_whole", "starts_quoted", NULL};
    PyTypeObject *call_type = (PyTypeObject *)state_of(module)->held[HELD_call_type];
    PyObject *block, *call, *other, *fields;
    int is_text, is_whole, starts_quoted;
    char delimiter;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "S$O!OpScpp", keywords, &block, call_type, &call,
                                     &other, &is_text, &fields, &delimiter, &is_whole,
                                     &starts_quoted))
        return NULL;
    const LineJob job = {
        .call = ((CallObject *)call)->calls[is_text],
        .other = Py_IS_TYPE(other, call_type) ? ((CallObject *)other)->calls[is_text] : (Call){0},
        .fields = (const uint32_t *)(const void *)PyBytes_AS_STRING(fields),
        .field_count = bytes_span(fields).size / sizeof(uint32_t),
        .delimiter = (uint8_t)delimiter,
        .is_whole = is_whole,
        .starts_quoted = starts_quoted};
    return run((CallObject *)call, &job, bytes_span(block));
}
