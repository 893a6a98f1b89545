// urlcodec.parse: parse_qsl and parse_qs.
#include "parse.h"

typedef struct {
    Config config;
    Span query; // UTF-8 if it is text
    bool is_text, keep_blank_values, strict_parsing;
    uint8_t separator;
} Parser;

static const uint8_t *find_byte(const uint8_t *at, const uint8_t *end, uint8_t byte) {
    const uint8_t *found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

static bool has_too_many_fields(const Parser *parser, PyObject *max_num_fields) {
    if (!max_num_fields || max_num_fields == Py_None) return false;
    if (!PyLong_CheckExact(max_num_fields)) return true;
    Py_ssize_t allowed = PyNumber_AsSsize_t(max_num_fields, NULL);
    if (allowed > (Py_ssize_t)parser->query.size) return false;
    const uint8_t *at = parser->query.data, *end = at + parser->query.size;
    for (; allowed > 0; allowed--, at++)
        if ((at = find_byte(at, end, parser->separator)) == end) return false;
    return true;
}

// Before 3.11.9 and 3.12.3, urllib took bytes through text, and refused results that are not ASCII.
static bool parses_bytes_as_bytes(void) {
    return Py_Version >= 0x030C0300 || (Py_Version >= 0x030B0900 && Py_Version < 0x030C0000);
}

static PyObject *decode_part(const Parser *parser, const uint8_t *start, const uint8_t *end) {
    Span part = {start, (size_t)(end - start)};
    if (parser->is_text) return decode_utf8_part(&parser->config, part);
    Source source = span_source(part);
    PyObject *bytes = decode_source(&parser->config, &source, false);
    if (!bytes || parses_bytes_as_bytes()) return bytes;
    source = bytes_source(bytes);
    if (parser->config.charset ||
        parser->config.kernel->measure_utf8(source.data, source.length).ceiling != 0x7F)
        Py_CLEAR(bytes);
    return bytes;
}

// Both take over `name` and `value`.
static int add_to_list(PyObject *list, PyObject *name, PyObject *value) {
    PyObject *pair = PyTuple_New(2);
    if (!pair) return Py_DECREF(name), Py_DECREF(value), -1;
    PyTuple_SET_ITEM(pair, 0, name);
    PyTuple_SET_ITEM(pair, 1, value);
    // It can be in no cycle, and a big form would keep the collector busy.
    PyObject_GC_UnTrack(pair);
    int status = PyList_Append(list, pair);
    Py_DECREF(pair);
    return status;
}

static int add_to_dict(PyObject *dict, PyObject *name, PyObject *value) {
    int status = -1;
    PyObject *values = PyDict_GetItemWithError(dict, name);
    if (values) {
        status = PyList_Append(values, value);
    } else if (!PyErr_Occurred() && (values = PyList_New(1))) {
        PyList_SET_ITEM(values, 0, Py_NewRef(value));
        status = PyDict_SetItem(dict, name, values);
        Py_DECREF(values);
    }
    Py_DECREF(name);
    Py_DECREF(value);
    return status;
}

// Declines a query that urllib would refuse.
static PyObject *parse_fields(const Parser *parser, bool as_dict) {
    PyObject *result = as_dict ? PyDict_New() : PyList_New(0);
    if (!result || !parser->query.size) return result;
    const uint8_t *at = parser->query.data, *end = at + parser->query.size;
    for (const uint8_t *stop;; at = stop + 1) {
        stop = find_byte(at, end, parser->separator);
        const uint8_t *equals = find_byte(at, stop, '='), *after = equals + (equals < stop);
        if (equals == stop && parser->strict_parsing) break;
        if (after < stop || (parser->keep_blank_values && at < stop)) {
            PyObject *name = decode_part(parser, at, equals);
            PyObject *value = name ? decode_part(parser, after, stop) : NULL;
            if (!value) Py_XDECREF(name);
            if (!value || (as_dict ? add_to_dict : add_to_list)(result, name, value) < 0) break;
        }
        if (stop == end) return result;
    }
    Py_DECREF(result);
    return NULL;
}

static bool read_separator(PyObject *value, uint8_t *separator) {
    Span given = {(const uint8_t *)"&", 1};
    if ((value && !read_ascii(value, &given)) || given.size != 1) return false;
    return (*separator = given.data[0]) < 0x80;
}

static PyObject *try_parse(const State *state, bool as_dict, FASTCALL_PARAMETERS) {
    enum { QS, KEEP_BLANK, STRICT, ENCODING, ERRORS, MAX_FIELDS, SEPARATOR, COUNT };
    static const Name NAMES[] = {
        NAME_qs,     NAME_keep_blank_values, NAME_strict_parsing, NAME_encoding,
        NAME_errors, NAME_max_num_fields,    NAME_separator};
    PyObject *given[COUNT] = {NULL}, *utf8 = NULL;
    Parser parser;
    if (!bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames) ||
        !read_flag(given[KEEP_BLANK], &parser.keep_blank_values) ||
        !read_flag(given[STRICT], &parser.strict_parsing) ||
        !read_unquoting(state, true, given[ENCODING], given[ERRORS], &parser.config) ||
        !read_separator(given[SEPARATOR], &parser.separator))
        return NULL;
    parser.is_text = is_plain_text(given[QS]);
    if (!read_ascii(given[QS], &parser.query)) {
        if (!parser.is_text) return NULL;
        if (!(utf8 = PyUnicode_AsUTF8String(given[QS]))) {
            decline_on(PyExc_UnicodeError);
            return NULL;
        }
        read_ascii(utf8, &parser.query);
    }
    bool is_ascii_enough =
        parser.is_text || parses_bytes_as_bytes() ||
        state->kernel->measure_utf8(parser.query.data, parser.query.size).ceiling == 0x7F;
    PyObject *result = is_ascii_enough && !has_too_many_fields(&parser, given[MAX_FIELDS])
                           ? parse_fields(&parser, as_dict)
                           : NULL;
    Py_XDECREF(utf8);
    return result;
}

static PyObject *parse_qsl(PyObject *module, FASTCALL_PARAMETERS) {
    const State *state = state_of(module);
    PyObject *result = try_parse(state, false, args, nargs, kwnames);
    return or_urllib(result, state, NAME_parse_qsl, args, nargs, kwnames);
}

static PyObject *parse_qs(PyObject *module, FASTCALL_PARAMETERS) {
    const State *state = state_of(module);
    PyObject *result = try_parse(state, true, args, nargs, kwnames);
    return or_urllib(result, state, NAME_parse_qs, args, nargs, kwnames);
}

PyMethodDef parse_query_functions[] = {
    {"parse_qsl", AS_METHOD(parse_qsl), METH_FASTCALL | METH_KEYWORDS, NULL},
    {"parse_qs", AS_METHOD(parse_qs), METH_FASTCALL | METH_KEYWORDS, NULL},
    {NULL, NULL, 0, NULL},
};
