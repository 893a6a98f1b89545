// urlcodec.parse: the six functions that quote and unquote one value.
#include "parse.h"

static bool is_plain_bytes(PyObject *value) {
    return PyBytes_CheckExact(value) || PyByteArray_CheckExact(value);
}

static bool is_given(PyObject *value) { return value && value != Py_None; }

ALWAYS_INLINE PyObject *quote_as(Name name, PyObject *module, FASTCALL_PARAMETERS) {
    enum { STRING, SAFE, ENCODING, ERRORS, COUNT };
    static const Name NAMES[] = {NAME_string, NAME_safe, NAME_encoding, NAME_errors};
    static const Name BYTES_NAMES[] = {NAME_bs, NAME_safe};
    const State *state = state_of(module);
    const bool from_bytes = name == NAME_quote_from_bytes, plus = name == NAME_quote_plus;
    PyObject *given[COUNT] = {NULL}, *result = NULL;
    Config config;
    if (bind_arguments(state, from_bytes ? BYTES_NAMES : NAMES, from_bytes ? ENCODING : COUNT,
                       given, args, nargs, kwnames) &&
        read_quoting(state, plus, given[SAFE], given[ENCODING], given[ERRORS], &config)) {
        PyObject *string = given[STRING];
        if (!given[SAFE] && !plus) set_add(&config.rules.safe, '/');
        if (!from_bytes && is_plain_text(string))
            result = PyUnicode_GET_LENGTH(string) ? convert_text(&config, ENCODE, string)
                                                  : Py_NewRef(string);
        else if (is_plain_bytes(string) && !is_given(given[ENCODING]) && !is_given(given[ERRORS]))
            result = convert_buffer(&config, ENCODE, string, true);
    }
    return or_urllib(result, state, name, args, nargs, kwnames);
}

static PyObject *unquote_bytes(const Config *config, PyObject *bytes) {
    PyObject *result = config->charset ? NULL : convert_buffer(config, DECODE, bytes, true);
    if (result || PyErr_Occurred()) return result;
    result = convert_buffer(config, DECODE, bytes, false);
    if (result)
        Py_SETREF(result,
                  PyUnicode_FromEncodedObject(result, config->charset, config->decode_errors));
    return result;
}

ALWAYS_INLINE PyObject *unquote_as(Name name, PyObject *module, FASTCALL_PARAMETERS) {
    enum { STRING, ENCODING, ERRORS, COUNT };
    static const Name NAMES[] = {NAME_string, NAME_encoding, NAME_errors};
    const State *state = state_of(module);
    const bool plus = name == NAME_unquote_plus;
    PyObject *given[COUNT] = {NULL}, *result = NULL;
    Config config;
    if (bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames) &&
        read_unquoting(state, plus, given[ENCODING], given[ERRORS], &config)) {
        if (is_plain_text(given[STRING]))
            result = convert_text(&config, DECODE, given[STRING]);
        else if (!plus && PyBytes_CheckExact(given[STRING]) && given[ENCODING] != Py_None &&
                 given[ERRORS] != Py_None)
            result = unquote_bytes(&config, given[STRING]);
    }
    return or_urllib(result, state, name, args, nargs, kwnames);
}

static PyObject *unquote_to_bytes(PyObject *module, FASTCALL_PARAMETERS) {
    static const Name NAMES[] = {NAME_string};
    const State *state = state_of(module);
    PyObject *string = NULL, *result = NULL;
    Config config;
    if (bind_arguments(state, NAMES, 1, &string, args, nargs, kwnames) &&
        read_unquoting(state, false, NULL, NULL, &config)) {
        if (is_plain_text(string)) {
            Source source = text_source(string);
            source.whole = NULL;
            result = decode_source(&config, &source, false);
        } else if (PyBytes_CheckExact(string)) {
            result = convert_buffer(&config, DECODE, string, false);
        }
    }
    return or_urllib(result, state, NAME_unquote_to_bytes, args, nargs, kwnames);
}

#define DEFINE(function, family)                                                                   \
    static PyObject *function(PyObject *module, FASTCALL_PARAMETERS) {                             \
        return family(NAME_##function, module, args, nargs, kwnames);                              \
    }
DEFINE(quote, quote_as)
DEFINE(quote_plus, quote_as)
DEFINE(quote_from_bytes, quote_as)
DEFINE(unquote, unquote_as)
DEFINE(unquote_plus, unquote_as)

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
