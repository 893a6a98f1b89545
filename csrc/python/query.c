// The query functions on one URL, giving Python objects.
#include "convert.h"
#include "pairs.h"

#include "../core/query/query.h"

typedef struct {
    const Conversion *conversion;
    Converter *converter;
    Fault *fault;
} Reading;

// Decodes a name or a value of the scanned row.
static PyObject *decode_part(const Reading *reading, Span part) {
    const Call *call = &reading->converter->call;
    const Source source = span_source(part);
    Fault *fault = reading->fault;
    PyObject *result = convert_source(&call->plan->values, &source, call->is_text, fault);
    if (!result && fault->kind == FAULT_NEEDS_HOST) {
        PyObject *text = PyUnicode_DecodeUTF8((const char *)part.data, (Py_ssize_t)part.size, NULL);
        if (!checked(text, fault)) return NULL;
        result = take_slow_path(reading->conversion->call, PART_VALUE, text, false, fault);
        Py_DECREF(text);
    }
    // Counting takes time, and a fault that is forgiven needs no position.
    if (!result && !nulls_faults(reading->conversion))
        fault->position += position_in_row(reading->converter, 0, part.data);
    return result;
}

static PyObject *decode_found(const Reading *reading, Span value) {
    PyObject *result = value.data ? decode_part(reading, value) : Py_NewRef(Py_None);
    if (!result && forgives(reading->conversion, reading->fault)) Py_RETURN_NONE;
    return result;
}

static PyObject *new_params(const Reading *reading, const Span *values) {
    PyObject *names = reading->conversion->call->names;
    PyObject *params = checked(PyDict_New(), reading->fault);
    for (Py_ssize_t i = 0; params && i < PyTuple_GET_SIZE(names); i++) {
        PyObject *value = values ? decode_found(reading, values[i]) : Py_NewRef(Py_None);
        if (value && PyDict_SetItem(params, PyTuple_GET_ITEM(names, i), value) < 0) {
            fail(reading->fault, FAULT_HOST_FAILED);
            Py_CLEAR(value);
        }
        if (!value) Py_CLEAR(params);
        Py_XDECREF(value);
    }
    return params;
}

PyObject *params_of_null(const Conversion *conversion) {
    Fault fault;
    const Reading reading = {.conversion = conversion, .fault = &fault};
    return new_params(&reading, NULL);
}

static PyObject *new_pairs(const Reading *reading) {
    const Converter *converter = reading->converter;
    const size_t count = converter->fields->count;
    PyObject *pairs = checked(new_hidden_list(count), reading->fault);
    for (size_t i = 0; pairs && i < count; i++) {
        PyObject *name = decode_part(reading, field_name(converter, i));
        PyObject *value = name ? decode_part(reading, field_value(converter, i)) : NULL;
        if (!value) Py_XDECREF(name);
        PyObject *pair = value ? checked(new_pair(name, value), reading->fault) : NULL;
        if (pair)
            PyList_SET_ITEM(pairs, (Py_ssize_t)i, pair);
        else
            Py_CLEAR(pairs);
    }
    // Many such lists would keep the collector busy, so convert_list shows them to it at the end.
    if (pairs && !reading->conversion->among_many) PyObject_GC_Track(pairs);
    return pairs;
}

// Gives the row that removal or sorting has added to the output.
static PyObject *new_edited(const Workspace *workspace, PyObject *url, Fault *fault) {
    const Span edited = cell_at(workspace->converter.output.columns, 0);
    if (spans_equal(edited, workspace->row)) return Py_NewRef(url);
    const bool is_text = workspace->converter.call.is_text;
    if (!is_text || PyUnicode_IS_ASCII(url)) return checked(new_narrow(edited, is_text), fault);
    return checked(PyUnicode_DecodeUTF8((const char *)edited.data, (Py_ssize_t)edited.size, NULL),
                   fault);
}

static bool edit_row(Converter *converter) {
    if (!converter_start(converter, converter->call, NULL)) return false;
    const bool sorts = converter->call.plan->operation == SORT_PARAMS;
    return sorts ? add_sorted(converter) : add_remainders(converter);
}

PyObject *convert_query(const Conversion *conversion, PyObject *url, Fault *fault) {
    const Call *call = &conversion->call->calls[!PyBytes_CheckExact(url)];
    Workspace *workspace = conversion->workspace;
    Converter *converter = &workspace->converter;
    converter->call = *call;
    converter->host = NULL; // a row with a name that needs Python takes the slow path whole

    const Reading reading = {conversion, converter, fault};
    const Operation operation = call->plan->operation;
    const Source source = plain_source(url);
    if (load_row(workspace, call->plan->values.kernel, &source)) {
        if (operation == FIND_PAIRS) {
            if (scan_for_call(converter)) return new_pairs(&reading);
        } else if (operation == REMOVE_PARAMS || operation == SORT_PARAMS) {
            if (edit_row(converter)) return new_edited(workspace, url, fault);
        } else {
            const Span *values = find_params(converter);
            if (values && operation == FIND_PARAM) return decode_found(&reading, *values);
            if (values) return new_params(&reading, values);
        }
    }
    *fault = converter->fault;
    return NULL;
}
