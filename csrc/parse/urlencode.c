// urlcodec.parse: urlencode. It reads the query through the same protocols as urllib and in the
// same order, so that odd containers, and ones that change on the way, behave alike.
#include "../buffer.h"
#include "parse.h"

enum { QUERY, DOSEQ, SAFE, ENCODING, ERRORS, QUOTE_VIA, COUNT };

typedef struct {
    Config config;
    PyObject *const *given;
    PyObject *quote; // urllib's twin of `quote_via`, for subclasses of str and bytes
    bool doseq;
    bool beyond_ascii; // a subclass can make urllib give any text
    Buffer out;        // each field is followed by '&'
} Writer;

static int append(Writer *writer, const void *data, size_t size) {
    return buffer_append(&writer->out, data, size) ? 0 : (PyErr_NoMemory(), -1);
}

static PyObject *quote_by_urllib(const Writer *writer, PyObject *value, bool is_bytes) {
    PyObject *safe = writer->given[SAFE] ? Py_NewRef(writer->given[SAFE]) : PyUnicode_New(0, 0);
    PyObject *encoding = writer->given[ENCODING], *errors = writer->given[ERRORS];
    PyObject *args[] = {value, safe, encoding ? encoding : Py_None, errors ? errors : Py_None};
    if (safe) Py_SETREF(safe, PyObject_Vectorcall(writer->quote, args, is_bytes ? 2 : 4, NULL));
    return safe;
}

static int write_slowly(Writer *writer, PyObject *value, bool is_bytes) {
    PyObject *quoted = NULL;
    if (PyBytes_CheckExact(value))
        quoted = convert_buffer(&writer->config, ENCODE, value, true);
    else if (is_plain_text(value) && PyUnicode_GET_LENGTH(value))
        quoted = convert_text(&writer->config, ENCODE, value);
    if (!quoted && !PyErr_Occurred()) quoted = quote_by_urllib(writer, value, is_bytes);
    Py_ssize_t size;
    const char *utf8 = quoted ? PyUnicode_AsUTF8AndSize(quoted, &size) : NULL;
    int status = utf8 ? append(writer, utf8, (size_t)size) : -1;
    if (utf8 && !PyUnicode_IS_ASCII(quoted)) writer->beyond_ascii = true;
    Py_XDECREF(quoted);
    return status;
}

// Writes a str or bytes, quoted, and then `ending`.
static int write_quoted(Writer *writer, PyObject *value, bool is_bytes, char ending) {
    if (is_bytes ? PyBytes_CheckExact(value) : is_plain_text(value) && !writer->config.charset) {
        Source source = is_bytes ? bytes_source(value) : text_source(value);
        if (is_short(&source)) {
            uint8_t *dst = buffer_reserve(&writer->out, SHORT_ESCAPED_ROOM);
            if (!dst) return PyErr_NoMemory(), -1;
            size_t size = escape_short(&writer->config, &source, dst);
            if (size != HAS_SURROGATE) {
                dst[size] = (uint8_t)ending;
                writer->out.size += size + 1;
                return 0;
            }
        }
    }
    return write_slowly(writer, value, is_bytes) < 0 ? -1 : append(writer, &ending, 1);
}

static bool is_plain_scalar(PyObject *value) {
    return PyLong_CheckExact(value) || PyFloat_CheckExact(value) || PyBool_Check(value) ||
           value == Py_None;
}

static int is_instance(PyObject *value, PyTypeObject *type) {
    if (Py_IS_TYPE(value, type)) return 1;
    return is_plain_scalar(value) ? 0 : PyObject_IsInstance(value, (PyObject *)type);
}

// Writes bytes as they are, and anything else as its str().
static int write_item(Writer *writer, PyObject *item, char ending) {
    if (PyUnicode_CheckExact(item)) return write_quoted(writer, item, false, ending);
    int is_bytes = is_instance(item, &PyBytes_Type);
    if (is_bytes) return is_bytes < 0 ? -1 : write_quoted(writer, item, true, ending);
    PyObject *text = PyObject_Str(item);
    int status = text ? write_quoted(writer, text, false, ending) : -1;
    Py_XDECREF(text);
    return status;
}

// Writes a field for each element. The name, with its '=', is already written from `name_start` on.
static int write_elements(Writer *writer, size_t name_start, PyObject *sequence) {
    Buffer *out = &writer->out;
    size_t name_size = out->size - name_start;
    PyObject *elements = PyObject_GetIter(sequence), *element;
    if (!elements) return -1;
    bool first = true;
    for (int status = 0; status == 0 && (element = PyIter_Next(elements)); first = false) {
        if (!first && !buffer_reserve(out, name_size)) status = (PyErr_NoMemory(), -1);
        if (!first && status == 0) status = append(writer, out->data + name_start, name_size);
        if (status == 0) status = write_item(writer, element, '&');
        Py_DECREF(element);
    }
    Py_DECREF(elements);
    if (first) out->size = name_start;
    return PyErr_Occurred() ? -1 : 0;
}

static int write_field(Writer *writer, PyObject *name, PyObject *value) {
    size_t name_start = writer->out.size;
    if (write_item(writer, name, '=') < 0) return -1;
    if (!writer->doseq || PyUnicode_CheckExact(value) || is_plain_scalar(value))
        return write_item(writer, value, '&');

    int is_bytes = is_instance(value, &PyBytes_Type);
    int is_string = is_bytes ? is_bytes : is_instance(value, &PyUnicode_Type);
    if (is_string) return is_string < 0 ? -1 : write_quoted(writer, value, is_bytes, '&');
    if (PyObject_Length(value) >= 0) return write_elements(writer, name_start, value);
    if (!PyErr_ExceptionMatches(PyExc_TypeError)) return -1;
    PyErr_Clear();
    return write_item(writer, value, '&');
}

// name, value = pair
static int write_pair(Writer *writer, PyObject *pair) {
    if (PyTuple_CheckExact(pair) && PyTuple_GET_SIZE(pair) == 2)
        return write_field(writer, PyTuple_GET_ITEM(pair, 0), PyTuple_GET_ITEM(pair, 1));
    PyObject *iterator = PyObject_GetIter(pair), *items[3] = {NULL};
    int count = 0, status = -1;
    while (iterator && count < 3 && (items[count] = PyIter_Next(iterator))) count++;
    if (!PyErr_Occurred() && count != 2)
        PyErr_Format(PyExc_ValueError, "%s values to unpack (expected 2)",
                     count < 2 ? "not enough" : "too many");
    if (!PyErr_Occurred()) status = write_field(writer, items[0], items[1]);
    while (count) Py_DECREF(items[--count]);
    Py_XDECREF(iterator);
    return status;
}

// Declines what is neither a mapping nor a plain list or tuple that starts with a tuple.
static PyObject *iterate_pairs(const State *state, PyObject *query) {
    if (PyList_CheckExact(query) || PyTuple_CheckExact(query)) {
        if (Py_SIZE(query) == 0) return PyObject_GetIter(query);
        PyObject *first = PySequence_GetItem(query, 0);
        bool usual = first && PyTuple_Check(first);
        if (!first) PyErr_Clear(); // another thread emptied it
        Py_XDECREF(first);
        return usual ? PyObject_GetIter(query) : NULL;
    }
    PyObject *items = PyObject_GetAttr(query, state->names[NAME_items]);
    if (!items) decline_on(PyExc_AttributeError);
    if (items) Py_SETREF(items, PyObject_CallNoArgs(items));
    if (items) Py_SETREF(items, PyObject_GetIter(items));
    return items;
}

// Which of quote and quote_plus, ours or urllib's, `quote_via` is; NAME_COUNT for any other.
static Name quoter_name(const State *state, PyObject *quote_via) {
    if (!quote_via) return NAME_quote_plus;
    PyCFunction ours = PyCFunction_Check(quote_via) ? PyCFunction_GET_FUNCTION(quote_via) : NULL;
    for (Name name = NAME_quote; name <= NAME_quote_plus; name++)
        if (quote_via == state->urllib[name] || ours == quote_functions[name - NAME_quote].ml_meth)
            return name;
    return NAME_COUNT;
}

static PyObject *try_urlencode(const State *state, FASTCALL_PARAMETERS) {
    static const Name NAMES[] = {NAME_query,    NAME_doseq,  NAME_safe,
                                 NAME_encoding, NAME_errors, NAME_quote_via};
    PyObject *given[COUNT] = {NULL}, *pairs, *pair;
    Writer writer;
    if (!bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames)) return NULL;
    Name quoter = quoter_name(state, given[QUOTE_VIA]);
    if (quoter == NAME_COUNT || !read_flag(given[DOSEQ], &writer.doseq) ||
        !read_quoting(state, quoter == NAME_quote_plus, given[SAFE], given[ENCODING], given[ERRORS],
                      &writer.config) ||
        !(pairs = iterate_pairs(state, given[QUERY])))
        return NULL;

    uint8_t stack[SHORT_SIZE + SHORT_ESCAPED_ROOM];
    writer.given = given, writer.quote = state->urllib[quoter], writer.beyond_ascii = false;
    writer.out = (Buffer){stack, 0, sizeof stack, true};
    for (int status = 0; status == 0 && (pair = PyIter_Next(pairs));) {
        status = write_pair(&writer, pair);
        Py_DECREF(pair);
    }
    Py_DECREF(pairs);
    size_t size = writer.out.size ? writer.out.size - 1 : 0;
    PyObject *result = PyErr_Occurred() ? NULL
                       : writer.beyond_ascii
                           ? PyUnicode_FromStringAndSize((char *)writer.out.data, (Py_ssize_t)size)
                           : new_narrow(writer.out.data, size, true);
    buffer_free(&writer.out);
    return result;
}

static PyObject *urlencode(PyObject *module, FASTCALL_PARAMETERS) {
    const State *state = state_of(module);
    PyObject *result = try_urlencode(state, args, nargs, kwnames);
    return or_urllib(result, state, NAME_urlencode, args, nargs, kwnames);
}

PyMethodDef urlencode_functions[] = {
    {"urlencode", AS_METHOD(urlencode), METH_FASTCALL | METH_KEYWORDS, NULL},
    {NULL, NULL, 0, NULL},
};
