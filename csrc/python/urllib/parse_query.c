// urlcodec.parse: parse_qsl and parse_qs.
#include "../pairs.h"
#include "../workspace.h"
#include "urllib.h"

#include "../../core/query/query.h"

typedef struct {
    Quoting quoting;
    uint8_t separator;
    bool keep_blank_values;
    bool strict_parsing;
    bool is_text;
    bool is_ascii; // the query
    const Converter *scanned;
} Parser;

// Counts the fields, empty ones too, but no further than one past `limit`.
static size_t count_fields(const Source *query, uint8_t separator, size_t limit) {
    const int kind = query->width ? query->width : 1;
    size_t count = query->length > 0;
    for (size_t i = 0; i < query->length && count <= limit; i++)
        count += PyUnicode_READ(kind, query->data, (Py_ssize_t)i) == separator;
    return count;
}

static bool has_too_many_fields(const Source *query, uint8_t separator, PyObject *max_num_fields) {
    if (!max_num_fields || max_num_fields == Py_None) return false;
    if (!PyLong_CheckExact(max_num_fields)) return true;
    const Py_ssize_t allowed = PyNumber_AsSsize_t(max_num_fields, NULL);
    if (allowed > (Py_ssize_t)query->length) return false;
    return allowed < 0 || count_fields(query, separator, (size_t)allowed) > (size_t)allowed;
}

// Before 3.11.9 and 3.12.3, urllib took bytes through text, and refused results that are not ASCII.
static bool parses_bytes_as_bytes(void) {
    return Py_Version >= 0x030C0300 || (Py_Version >= 0x030B0900 && Py_Version < 0x030C0000);
}

NEVER_INLINE static PyObject *decode_part_otherwise(const Parser *parser, Span part) {
    const Quoting *quoting = &parser->quoting;
    if (parser->is_text) {
        PyObject *text = PyUnicode_DecodeUTF8((const char *)part.data, (Py_ssize_t)part.size, NULL);
        PyObject *result = text ? unquote_by_codec(quoting, text) : NULL;
        Py_XDECREF(text);
        return result;
    }
    const Source source = span_source(part);
    PyObject *bytes = by_kernels(quoting, &source, false);
    if (!bytes || parses_bytes_as_bytes()) return bytes;
    const Span plain = bytes_span(bytes);
    if (quoting->charset || !quoting->coding.kernel->is_ascii(plain.data, plain.size))
        Py_CLEAR(bytes);
    return bytes;
}

ALWAYS_INLINE PyObject *decode_part(const Parser *parser, Span part) {
    const Source source = span_source(part);
    const bool is_usual = parser->is_text && !parser->quoting.charset;
    PyObject *result = is_usual ? by_kernels(&parser->quoting, &source, true) : NULL;
    return result || PyErr_Occurred() ? result : decode_part_otherwise(parser, part);
}

// Gives both, or neither.
ALWAYS_INLINE bool decode_field(const Parser *parser, size_t field, PyObject **name,
                                PyObject **value) {
    const Converter *scanned = parser->scanned;
    const Span raw_name = field_name(scanned, field);
    const bool is_plain = parser->is_ascii && !scanned->fields->has_coded_names;
    *name = is_plain ? new_narrow(raw_name, parser->is_text) : decode_part(parser, raw_name);
    *value = *name ? decode_part(parser, field_value(scanned, field)) : NULL;
    if (!*value) Py_XDECREF(*name);
    return *value != NULL;
}

ALWAYS_INLINE bool is_wanted(const Parser *parser, size_t field) {
    return parser->keep_blank_values || field_value(parser->scanned, field).size;
}

static PyObject *build_list(const Parser *parser) {
    const size_t field_count = parser->scanned->fields->count;
    size_t count = 0;
    for (size_t field = 0; field < field_count; field++) count += is_wanted(parser, field);
    PyObject *pairs = new_hidden_list(count);
    Py_ssize_t index = 0;
    for (size_t field = 0; pairs && field < field_count; field++) {
        if (!is_wanted(parser, field)) continue;
        PyObject *name, *value;
        PyObject *pair = decode_field(parser, field, &name, &value) ? new_pair(name, value) : NULL;
        if (pair)
            PyList_SET_ITEM(pairs, index++, pair);
        else
            Py_CLEAR(pairs);
    }
    if (pairs) PyObject_GC_Track(pairs);
    return pairs;
}

static bool add_to_dict(PyObject *dict, PyObject *name, PyObject *value) {
    PyObject *known = PyDict_GetItemWithError(dict, name);
    if (known) return PyList_Append(known, value) == 0;
    PyObject *values = PyErr_Occurred() ? NULL : PyList_New(1);
    if (!values) return false;
    PyList_SET_ITEM(values, 0, Py_NewRef(value));
    const int status = PyDict_SetItem(dict, name, values);
    Py_DECREF(values);
    return status == 0;
}

static PyObject *build_dict(const Parser *parser) {
    PyObject *dict = PyDict_New();
    for (size_t field = 0; dict && field < parser->scanned->fields->count; field++) {
        if (!is_wanted(parser, field)) continue;
        PyObject *name, *value;
        if (!decode_field(parser, field, &name, &value)) {
            Py_CLEAR(dict);
            break;
        }
        if (!add_to_dict(dict, name, value)) Py_CLEAR(dict);
        Py_DECREF(name);
        Py_DECREF(value);
    }
    return dict;
}

// Strict parsing refuses a field with no '=', and so an empty one.
static bool passes_strict_parsing(const Parser *parser, const Source *query) {
    const size_t count = parser->scanned->fields->count;
    for (size_t field = 0; field < count; field++)
        if (!field_has_equals(parser->scanned, field)) return false;
    return count_fields(query, parser->separator, count) == count;
}

static PyObject *parse_fields(State *state, Parser *parser, const Source *query, bool as_dict) {
    Workspace *workspace = take_workspace(state);
    if (!workspace) return NULL;
    const QuerySyntax syntax = {.bare = true, .separator = parser->separator};
    parser->scanned = &workspace->converter;
    PyObject *result = NULL;
    if (load_row(workspace, state->kernel, query) &&
        scan_rows(&workspace->converter, state->kernel, &syntax) &&
        (!parser->strict_parsing || passes_strict_parsing(parser, query)))
        result = as_dict ? build_dict(parser) : build_list(parser);
    return_workspace(state, workspace);
    return result;
}

static bool read_separator(PyObject *value, uint8_t *separator) {
    Span given = {(const uint8_t *)"&", 1};
    if ((value && !read_ascii(value, &given)) || given.size != 1) return false;
    *separator = given.data[0];
    return *separator < 0x80;
}

static PyObject *try_parse(State *state, bool as_dict, FASTCALL_PARAMETERS) {
    enum { QS, KEEP_BLANK, STRICT, ENCODING, ERRORS, MAX_FIELDS, SEPARATOR, COUNT };
    static const Name NAMES[] = {
        NAME_qs,     NAME_keep_blank_values, NAME_strict_parsing, NAME_encoding,
        NAME_errors, NAME_max_num_fields,    NAME_separator};
    PyObject *given[COUNT] = {NULL};
    Parser parser;
    if (!bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames) ||
        !is_plain_value(given[QS]) || !read_flag(given[KEEP_BLANK], &parser.keep_blank_values) ||
        !read_flag(given[STRICT], &parser.strict_parsing) ||
        !read_unquoting(state, true, given[ENCODING], given[ERRORS], &parser.quoting) ||
        !read_separator(given[SEPARATOR], &parser.separator))
        return NULL;
    const Source query = plain_source(given[QS]);
    parser.is_text = !PyBytes_CheckExact(given[QS]);
    parser.is_ascii =
        parser.is_text ? !query.width : state->kernel->is_ascii(query.data, query.length);
    const bool goes_through_text = !parser.is_text && !parses_bytes_as_bytes();
    if (goes_through_text && !parser.is_ascii) return NULL;
    if (has_too_many_fields(&query, parser.separator, given[MAX_FIELDS])) return NULL;
    return parse_fields(state, &parser, &query, as_dict);
}

static PyObject *parse_qsl(PyObject *module, FASTCALL_PARAMETERS) {
    State *state = state_of(module);
    PyObject *result = try_parse(state, false, args, nargs, kwnames);
    return or_urllib(result, state, HELD_parse_qsl, args, nargs, kwnames);
}

static PyObject *parse_qs(PyObject *module, FASTCALL_PARAMETERS) {
    State *state = state_of(module);
    PyObject *result = try_parse(state, true, args, nargs, kwnames);
    return or_urllib(result, state, HELD_parse_qs, args, nargs, kwnames);
}

PyMethodDef parse_query_functions[] = {
    {"parse_qsl", AS_METHOD(parse_qsl), METH_FASTCALL | METH_KEYWORDS, NULL},
    {"parse_qs", AS_METHOD(parse_qs), METH_FASTCALL | METH_KEYWORDS, NULL},
    {NULL, NULL, 0, NULL},
};
