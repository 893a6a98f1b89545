#include "urllib.h"

// Leaves `name` alone for None.
static bool read_name(PyObject *value, const char **name) {
    if (!value || value == Py_None) return true;
    if (!is_plain_text(value) || !PyUnicode_IS_ASCII(value)) return false;
    *name = PyUnicode_DATA(value);
    return strlen(*name) == (size_t)PyUnicode_GET_LENGTH(value);
}

static bool names_utf8(const char *name) {
    return !strcmp(name, "utf-8") || !PyOS_stricmp(name, "utf-8") || !PyOS_stricmp(name, "utf8");
}

bool read_charset(Quoting *quoting, PyObject *encoding, PyObject *errors) {
    if (!read_name(encoding, &quoting->charset) || !read_name(errors, &quoting->errors))
        return false;
    if (quoting->charset && names_utf8(quoting->charset)) quoting->charset = NULL;
    const bool replaces = quoting->errors && strcmp(quoting->errors, "replace") == 0;
    quoting->coding.policy = replaces ? POLICY_REPLACE : POLICY_HANDLER;
    return true;
}

static bool has_the_slots_of_str(const PyTypeObject *type) {
    const PyTypeObject *str = &PyUnicode_Type;
    return type->tp_getattro == str->tp_getattro &&
           (!type->tp_as_number || !type->tp_as_number->nb_bool) &&
           type->tp_as_sequence->sq_length == str->tp_as_sequence->sq_length &&
           type->tp_as_mapping->mp_length == str->tp_as_mapping->mp_length &&
           type->tp_as_sequence->sq_contains == str->tp_as_sequence->sq_contains;
}

bool acts_as_plain_text(const State *state, PyObject *object, Name method) {
    if (!PyUnicode_Check(object) || !has_buffer(object) || !has_the_slots_of_str(Py_TYPE(object)))
        return false;
    // Asking the object covers its own __dict__ too.
    PyObject *bound = PyObject_GetAttr(object, state->names[method]);
    PyObject *plain = PyObject_GetAttr((PyObject *)&PyUnicode_Type, state->names[method]);
    const bool same =
        bound && plain && PyCFunction_Check(bound) && PyCFunction_GET_SELF(bound) == object &&
        PyCFunction_GET_FUNCTION(bound) == ((PyMethodDescrObject *)plain)->d_method->ml_meth;
    Py_XDECREF(bound);
    Py_XDECREF(plain);
    PyErr_Clear(); // urllib meets the same error, if it gets that far
    return same;
}

static void set_defaults(State *state, Span unreserved) {
    for (int plus = 0; plus <= 1; plus++) {
        const Coding coding = {.kernel = state->kernel, .rules.space = plus ? '+' : ' '};
        state->unquoting[plus] = coding;
        state->unquoting[plus].policy = POLICY_REPLACE;
        state->quoting[plus] = coding;
        state->quoting[plus].encodes = true;
        set_add_all(&state->quoting[plus].rules.safe, unreserved);
    }
    set_add(&state->quoting[true].rules.safe, ' ');
}

// Adds the nine functions to the module, given copies of urllib's own by their names.
static PyObject *bind_urllib(PyObject *module, PyObject *args) {
    static const struct {
        const char *name;
        Held held;
    } FUNCTIONS[] = {
#define FUNCTION(name) {#name, HELD_##name}
        FUNCTION(quote),     FUNCTION(quote_plus),   FUNCTION(quote_from_bytes),
        FUNCTION(unquote),   FUNCTION(unquote_plus), FUNCTION(unquote_to_bytes),
        FUNCTION(urlencode), FUNCTION(parse_qsl),    FUNCTION(parse_qs),
    };
    State *state = state_of(module);
    PyObject *originals, *real_quote, *real_quote_plus;
    const char *unreserved;
    if (!PyArg_ParseTuple(args, "OOOs", &originals, &real_quote, &real_quote_plus, &unreserved))
        return NULL;
    Py_XSETREF(state->held[HELD_real_quote], Py_NewRef(real_quote));
    Py_XSETREF(state->held[HELD_real_quote_plus], Py_NewRef(real_quote_plus));
    set_defaults(state, span_of(unreserved));
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        PyObject *original = PyMapping_GetItemString(originals, FUNCTIONS[i].name);
        if (!original) return NULL;
        Py_XSETREF(state->held[FUNCTIONS[i].held], original);
    }
    if (PyModule_AddFunctions(module, quote_functions) < 0) return NULL;
    if (PyModule_AddFunctions(module, parse_query_functions) < 0) return NULL;
    if (PyModule_AddFunctions(module, urlencode_functions) < 0) return NULL;
    Py_RETURN_NONE;
}

int add_urllib(PyObject *module) {
    static PyMethodDef functions[] = {
        {"bind_urllib", bind_urllib, METH_VARARGS, NULL},
        {"guarded", new_guarded, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    return add_drop_in(module) < 0 ? -1 : PyModule_AddFunctions(module, functions);
}
