// urlcodec.parse: the six functions that quote and unquote one value.
#include "urllib.h"

static bool is_plain_bytes(PyObject *value) {
    return PyBytes_CheckExact(value) || PyByteArray_CheckExact(value);
}

static bool is_given(PyObject *value) { return value && value != Py_None; }

ALWAYS_INLINE PyObject *try_quote(const State *state, Held function, FASTCALL_PARAMETERS) {
    enum { STRING, SAFE, ENCODING, ERRORS, COUNT };
    static const Name NAMES[] = {NAME_string, NAME_safe, NAME_encoding, NAME_errors};
    static const Name BYTES_NAMES[] = {NAME_bs, NAME_safe};
    const bool from_bytes = function == HELD_quote_from_bytes;
    const bool plus = function == HELD_quote_plus;
    PyObject *given[COUNT] = {NULL};
    Quoting quoting;
    if (!bind_arguments(state, from_bytes ? BYTES_NAMES : NAMES, from_bytes ? ENCODING : COUNT,
                        given, args, nargs, kwnames) ||
        !read_quoting(state, plus, given[SAFE], given[ENCODING], given[ERRORS], &quoting))
        return NULL;
    if (!given[SAFE] && !plus) set_add(&quoting.coding.rules.safe, '/');
    PyObject *string = given[STRING];
    if (!from_bytes && (is_plain_text(string) || acts_as_plain_text(state, string, NAME_encode)))
        return PyUnicode_GET_LENGTH(string) ? quote_text(&quoting, string) : Py_NewRef(string);
    if (!is_plain_bytes(string) || is_given(given[ENCODING]) || is_given(given[ERRORS]))
        return NULL;
    return quote_buffer(&quoting, string);
}

static PyObject *unquote_bytes(const Quoting *quoting, PyObject *bytes) {
    const Source source = span_source(bytes_span(bytes));
    PyObject *result = quoting->charset ? NULL : by_kernels(quoting, &source, true);
    if (result || PyErr_Occurred()) return result;
    PyObject *plain = by_kernels(quoting, &source, false);
    if (!plain) return NULL;
    result = PyUnicode_FromEncodedObject(plain, quoting->charset, quoting->errors);
    Py_DECREF(plain);
    return result;
}

ALWAYS_INLINE PyObject *unquote_text(const Quoting *quoting, PyObject *text) {
    PyObject *result = text_by_kernels(quoting, text);
    return result || PyErr_Occurred() ? result : unquote_by_codec(quoting, text);
}

// unquote_plus first calls replace(), which makes a plain str. unquote gives the object itself if
// it has no '%', and otherwise slices it.
static PyObject *unquote_subclass(const State *state, const Quoting *quoting, PyObject *text) {
    const bool plus = quoting->coding.rules.space == '+';
    if (!acts_as_plain_text(state, text, plus ? NAME_replace : NAME_encode)) return NULL;
    if (!plus && !has_character(text, '%')) return Py_NewRef(text);
    if (!plus &&
        Py_TYPE(text)->tp_as_mapping->mp_subscript != PyUnicode_Type.tp_as_mapping->mp_subscript)
        return NULL;
    PyObject *plain = PyUnicode_FromObject(text);
    PyObject *result = plain ? unquote_text(quoting, plain) : NULL;
    Py_XDECREF(plain);
    return result;
}

ALWAYS_INLINE PyObject *try_unquote(const State *state, Held function, FASTCALL_PARAMETERS) {
    enum { STRING, ENCODING, ERRORS, COUNT };
    static const Name NAMES[] = {NAME_string, NAME_encoding, NAME_errors};
    const bool plus = function == HELD_unquote_plus;
    PyObject *given[COUNT] = {NULL};
    Quoting quoting;
    if (!bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames) ||
        !read_unquoting(state, plus, given[ENCODING], given[ERRORS], &quoting))
        return NULL;
    PyObject *string = given[STRING];
    if (is_plain_text(string)) return unquote_text(&quoting, string);
    if (!PyBytes_CheckExact(string)) return unquote_subclass(state, &quoting, string);
    if (plus || given[ENCODING] == Py_None || given[ERRORS] == Py_None) return NULL;
    return unquote_bytes(&quoting, string);
}

static PyObject *try_unquote_to_bytes(const State *state, Held Py_UNUSED(function),
                                      FASTCALL_PARAMETERS) {
    static const Name NAMES[] = {NAME_string};
    PyObject *string = NULL;
    Quoting quoting;
    if (!bind_arguments(state, NAMES, 1, &string, args, nargs, kwnames) ||
        !read_unquoting(state, false, NULL, NULL, &quoting))
        return NULL;
    if (!is_plain_value(string) && !acts_as_plain_text(state, string, NAME_encode)) return NULL;
    Source source = plain_source(string);
    if (!PyBytes_CheckExact(string)) source.whole = NULL;
    return by_kernels(&quoting, &source, false);
}

#define DEFINE(function, attempt)                                                                  \
    PyObject *function(PyObject *module, FASTCALL_PARAMETERS) {                                    \
        const State *state = state_of(module);                                                     \
        PyObject *result = attempt(state, HELD_##function, args, nargs, kwnames);                  \
        return or_urllib(result, state, HELD_##function, args, nargs, kwnames);                    \
    }
DEFINE(quote, try_quote)
DEFINE(quote_plus, try_quote)
DEFINE(quote_from_bytes, try_quote)
DEFINE(unquote, try_unquote)
DEFINE(unquote_plus, try_unquote)
DEFINE(unquote_to_bytes, try_unquote_to_bytes)

#define ENTRY(function, parameters, summary)                                                       \
    {#function, AS_METHOD(function), METH_FASTCALL | METH_KEYWORDS,                                \
     #function "($module, /, " parameters ")\n--\n\n" summary                                      \
               "\n\nThe same as urllib.parse." #function "."}

PyMethodDef quote_functions[] = {
    ENTRY(quote, "string, safe='/', encoding=None, errors=None",
          "Escape all but letters, digits, `_.-~` and `safe`."),
    ENTRY(quote_plus, "string, safe='', encoding=None, errors=None",
          "Like quote, with `+` for a space."),
    ENTRY(quote_from_bytes, "bs, safe='/'", "Like quote, for bytes."),
    ENTRY(unquote, "string, encoding='utf-8', errors='replace'",
          "Replace each escape with what it stands for."),
    ENTRY(unquote_plus, "string, encoding='utf-8', errors='replace'",
          "Like unquote, reading `+` as a space."),
    ENTRY(unquote_to_bytes, "string", "Like unquote, giving bytes."),
    {NULL, NULL, 0, NULL},
};
