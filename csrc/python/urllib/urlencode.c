// urlcodec.parse: urlencode. It reads the query through the same protocols as urllib and in the
// same order, so that odd containers, and ones that change on the way, behave alike. Users' code
// runs meanwhile and may call it again, so its frames are small and its result is built on the
// heap.
#include "urllib.h"

enum { QUERY, DOSEQ, SAFE, ENCODING, ERRORS, QUOTE_VIA, COUNT };
enum { FIRST_CAPACITY = 1000 }; // malloc is quickest up to about here

typedef struct {
    const State *state;
    Quoting quoting;
    PyObject *const *given;
    Held quoter; // urllib's twin of `quote_via`, for subclasses of str and bytes
    bool doseq;
    bool beyond_ascii; // a subclass can make urllib give any text
    Buffer out;        // each field is followed by '&'
} Writer;

static bool append(Writer *writer, const void *data, size_t size) {
    return buffer_append(&writer->out, data, size) || PyErr_NoMemory();
}

static PyObject *quote_by_urllib(const Writer *writer, PyObject *value, bool is_bytes) {
    PyObject *safe = writer->given[SAFE] ? Py_NewRef(writer->given[SAFE]) : PyUnicode_New(0, 0);
    if (!safe) return NULL;
    PyObject *encoding = writer->given[ENCODING];
    PyObject *errors = writer->given[ERRORS];
    PyObject *args[] = {value, safe, encoding ? encoding : Py_None, errors ? errors : Py_None};
    PyObject *quoter = writer->state->held[writer->quoter];
    PyObject *result = PyObject_Vectorcall(quoter, args, is_bytes ? 2 : 4, NULL);
    Py_DECREF(safe);
    return result;
}

static bool write_slowly(Writer *writer, PyObject *value, bool is_bytes, bool is_readable) {
    PyObject *quoted = NULL;
    if (is_readable && is_bytes)
        quoted = quote_buffer(&writer->quoting, value);
    else if (is_readable && PyUnicode_GET_LENGTH(value))
        quoted = quote_text(&writer->quoting, value);
    if (!quoted && !PyErr_Occurred()) quoted = quote_by_urllib(writer, value, is_bytes);
    if (!quoted) return false;
    Py_ssize_t size;
    const char *utf8 = PyUnicode_AsUTF8AndSize(quoted, &size);
    const bool written = utf8 && append(writer, utf8, (size_t)size);
    if (utf8 && !PyUnicode_IS_ASCII(quoted)) writer->beyond_ascii = true;
    Py_DECREF(quoted);
    return written;
}

// Fails, with no exception, on a surrogate or for lack of memory.
static bool write_short(Writer *writer, const Source *source, char ending) {
    const Coding *coding = &writer->quoting.coding;
    const size_t most = ESCAPE_SIZE * utf8_room(source) + KERNEL_SLACK;
    uint8_t *dst = buffer_reserve(&writer->out, most + (source->width ? most : 0));
    if (!dst) return false;
    const Span utf8 = read_utf8(coding->kernel, source, dst + most);
    if (utf8.size == HAS_SURROGATE) return false;
    const size_t size = coding->kernel->escape(&coding->rules, utf8.data, utf8.size, dst);
    dst[size] = (uint8_t)ending;
    writer->out.size += size + 1;
    return true;
}

// Writes a str or bytes, quoted, and then `ending`.
static bool write_quoted(Writer *writer, PyObject *value, bool is_bytes, char ending) {
    const bool is_readable =
        is_bytes ? PyBytes_CheckExact(value)
                 : is_plain_text(value) || acts_as_plain_text(writer->state, value, NAME_encode);
    if (is_readable && (is_bytes || !writer->quoting.charset)) {
        const Source source = plain_source(value);
        if (source.length <= SHORT_SIZE && write_short(writer, &source, ending)) return true;
    }
    return write_slowly(writer, value, is_bytes, is_readable) && append(writer, &ending, 1);
}

static bool is_plain_scalar(PyObject *value) {
    return PyLong_CheckExact(value) || PyFloat_CheckExact(value) || PyBool_Check(value) ||
           value == Py_None;
}

// Gives -1 with an exception.
static int is_instance(PyObject *value, PyTypeObject *type) {
    if (Py_IS_TYPE(value, type)) return 1;
    return is_plain_scalar(value) ? 0 : PyObject_IsInstance(value, (PyObject *)type);
}

// Writes bytes as they are, and anything else as its str().
static bool write_item(Writer *writer, PyObject *item, char ending) {
    if (PyUnicode_CheckExact(item)) return write_quoted(writer, item, false, ending);
    const int is_bytes = is_instance(item, &PyBytes_Type);
    if (is_bytes) return is_bytes > 0 && write_quoted(writer, item, true, ending);
    PyObject *text = PyObject_Str(item);
    const bool written = text && write_quoted(writer, text, false, ending);
    Py_XDECREF(text);
    return written;
}

static bool repeat_name(Writer *writer, size_t start, size_t size) {
    if (!buffer_reserve(&writer->out, size)) return PyErr_NoMemory();
    return append(writer, writer->out.data + start, size);
}

// Writes a field for each element. The name, with its '=', is already written from `name_start` on.
static bool write_elements(Writer *writer, size_t name_start, PyObject *sequence) {
    const size_t name_size = writer->out.size - name_start;
    PyObject *elements = PyObject_GetIter(sequence);
    if (!elements) return false;
    size_t count = 0;
    for (bool good = true; good; count++) {
        PyObject *element = PyIter_Next(elements);
        if (!element) break;
        good = (count == 0 || repeat_name(writer, name_start, name_size)) &&
               write_item(writer, element, '&');
        Py_DECREF(element);
    }
    Py_DECREF(elements);
    if (count == 0) writer->out.size = name_start;
    return !PyErr_Occurred();
}

static bool write_field(Writer *writer, PyObject *name, PyObject *value) {
    const size_t name_start = writer->out.size;
    if (!write_item(writer, name, '=')) return false;
    if (!writer->doseq || PyUnicode_CheckExact(value) || is_plain_scalar(value))
        return write_item(writer, value, '&');

    const int is_bytes = is_instance(value, &PyBytes_Type);
    const int is_string = is_bytes ? is_bytes : is_instance(value, &PyUnicode_Type);
    if (is_string) return is_string > 0 && write_quoted(writer, value, is_bytes, '&');
    if (PyObject_Length(value) >= 0) return write_elements(writer, name_start, value);
    return clear_error(PyExc_TypeError) && write_item(writer, value, '&');
}

// name, value = pair
static bool write_pair(Writer *writer, PyObject *pair) {
    if (PyTuple_CheckExact(pair) && PyTuple_GET_SIZE(pair) == 2)
        return write_field(writer, PyTuple_GET_ITEM(pair, 0), PyTuple_GET_ITEM(pair, 1));
    PyObject *iterator = PyObject_GetIter(pair);
    if (!iterator) return false;
    PyObject *name = PyIter_Next(iterator);
    PyObject *value = name ? PyIter_Next(iterator) : NULL;
    PyObject *extra = value ? PyIter_Next(iterator) : NULL;
    if (!PyErr_Occurred() && (!value || extra))
        PyErr_Format(PyExc_ValueError, "%s values to unpack (expected 2)",
                     extra ? "too many" : "not enough");
    const bool written = !PyErr_Occurred() && write_field(writer, name, value);
    Py_XDECREF(extra);
    Py_XDECREF(value);
    Py_XDECREF(name);
    Py_DECREF(iterator);
    return written;
}

// Leaves to urllib what is neither a mapping nor a plain list or tuple that starts with a tuple.
static PyObject *iterate_pairs(const State *state, PyObject *query) {
    if (PyList_CheckExact(query) || PyTuple_CheckExact(query)) {
        if (Py_SIZE(query) == 0) return PyObject_GetIter(query);
        PyObject *first = PySequence_GetItem(query, 0);
        const bool is_usual = first && PyTuple_Check(first);
        if (!first) PyErr_Clear(); // another thread emptied it
        Py_XDECREF(first);
        return is_usual ? PyObject_GetIter(query) : NULL;
    }
    PyObject *method = PyObject_GetAttr(query, state->names[NAME_items]);
    if (!method) clear_error(PyExc_AttributeError);
    PyObject *items = method ? PyObject_CallNoArgs(method) : NULL;
    PyObject *iterator = items ? PyObject_GetIter(items) : NULL;
    Py_XDECREF(items);
    Py_XDECREF(method);
    return iterator;
}

// Fails unless `quote_via` is quote or quote_plus, ours or urllib's.
static bool read_quoter(const State *state, PyObject *quote_via, Held *quoter) {
    *quoter = HELD_quote_plus;
    if (!quote_via || quote_via == state->held[HELD_real_quote_plus]) return true;
    PyCFunction ours = PyCFunction_Check(quote_via) ? PyCFunction_GET_FUNCTION(quote_via) : NULL;
    if (ours == AS_METHOD(quote_plus)) return true;
    *quoter = HELD_quote;
    return quote_via == state->held[HELD_real_quote] || ours == AS_METHOD(quote);
}

static PyObject *write_query(Writer *writer, PyObject *pairs) {
    if (!buffer_set_capacity(&writer->out, FIRST_CAPACITY)) return PyErr_NoMemory();
    for (bool good = true; good;) {
        PyObject *pair = PyIter_Next(pairs);
        good = pair && write_pair(writer, pair);
        Py_XDECREF(pair);
    }
    if (PyErr_Occurred()) return NULL;
    const Span query = {writer->out.data, writer->out.size ? writer->out.size - 1 : 0};
    if (!writer->beyond_ascii) return new_narrow(query, true);
    return PyUnicode_FromStringAndSize((const char *)query.data, (Py_ssize_t)query.size);
}

static PyObject *try_urlencode(const State *state, FASTCALL_PARAMETERS) {
    static const Name NAMES[] = {NAME_query,    NAME_doseq,  NAME_safe,
                                 NAME_encoding, NAME_errors, NAME_quote_via};
    PyObject *given[COUNT] = {NULL};
    Writer writer;
    if (!bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames) ||
        !read_quoter(state, given[QUOTE_VIA], &writer.quoter) ||
        !read_flag(given[DOSEQ], &writer.doseq) ||
        !read_quoting(state, writer.quoter == HELD_quote_plus, given[SAFE], given[ENCODING],
                      given[ERRORS], &writer.quoting))
        return NULL;
    PyObject *pairs = iterate_pairs(state, given[QUERY]);
    if (!pairs) return NULL;
    writer.state = state;
    writer.given = given;
    writer.beyond_ascii = false;
    writer.out = (Buffer){0};
    PyObject *result = write_query(&writer, pairs);
    buffer_free(&writer.out);
    Py_DECREF(pairs);
    return result;
}

static PyObject *urlencode(PyObject *module, FASTCALL_PARAMETERS) {
    const State *state = state_of(module);
    PyObject *result = try_urlencode(state, args, nargs, kwnames);
    return or_urllib(result, state, HELD_urlencode, args, nargs, kwnames);
}

PyMethodDef urlencode_functions[] = {
    {"urlencode", AS_METHOD(urlencode), METH_FASTCALL | METH_KEYWORDS, NULL},
    {NULL, NULL, 0, NULL},
};
