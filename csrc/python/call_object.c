#include "convert.h"

#include "../core/charset.h"

static bool table_fits(const Coding *coding, PyObject *table) {
    const size_t length = coding->encodes ? ENCODING_TABLE_LENGTH : DECODING_TABLE_LENGTH;
    return coding->route != ROUTE_TABLE || bytes_span(table).size == length * sizeof(uint16_t);
}

static bool read_plan(CallObject *call) {
    const uint16_t *table = (const uint16_t *)(const void *)PyBytes_AS_STRING(call->table);
    Recipe recipe;
    if (read_recipe(bytes_span(call->recipe), &recipe) && make_plan(&recipe, table, &call->plan) &&
        table_fits(&call->plan.values, call->table))
        return true;
    return PyErr_Format(PyExc_ValueError, "this recipe makes no plan");
}

static bool read_names(CallObject *call) {
    PyObject *wanted[2], *kept[2];
    if (!PyArg_ParseTuple(call->spellings, "SSSS", &wanted[0], &kept[0], &wanted[1], &kept[1]))
        return false;
    for (int is_text = 0; is_text < 2; is_text++) {
        call->calls[is_text] = (Call){.plan = &call->plan,
                                      .is_text = is_text,
                                      .names = &call->wanted[is_text],
                                      .keep = &call->kept[is_text],
                                      .owner = call};
        if (!matcher_of_list(&call->wanted[is_text], &call->plan, bytes_span(wanted[is_text])) ||
            !matcher_of_list(&call->kept[is_text], &call->plan, bytes_span(kept[is_text])))
            return PyErr_NoMemory();
    }
    return true;
}

static PyObject *prepare(PyObject *module, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"recipe", "is_override", "encoding",  "table",
                               "names",  "spellings",   "slow_path", NULL};
    PyObject *recipe, *encoding, *table, *names, *spellings, *slow_path;
    int is_override;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "$SpUSO!O!O", keywords, &recipe, &is_override,
                                     &encoding, &table, &PyTuple_Type, &names, &PyTuple_Type,
                                     &spellings, &slow_path))
        return NULL;
    State *state = state_of(module);
    PyTypeObject *type = (PyTypeObject *)state->held[HELD_call_type];
    CallObject *call = (CallObject *)type->tp_alloc(type, 0);
    if (!call) return NULL;
    call->state = state;
    call->recipe = Py_NewRef(recipe);
    call->encoding = Py_NewRef(encoding);
    call->table = Py_NewRef(table);
    call->names = Py_NewRef(names);
    call->spellings = Py_NewRef(spellings);
    call->slow_path = Py_NewRef(slow_path);
    if (!read_plan(call) || !read_names(call)) Py_CLEAR(call);
    if (call && is_override) call->plan.values.route = ROUTE_OVERRIDE;
    return (PyObject *)call;
}

static int call_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((CallObject *)self)->slow_path);
    return 0;
}

static void call_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    CallObject *call = (CallObject *)self;
    PyObject_GC_UnTrack(self);
    for (int is_text = 0; is_text < 2; is_text++) {
        matcher_free(&call->wanted[is_text]);
        matcher_free(&call->kept[is_text]);
    }
    Py_DECREF(call->recipe);
    Py_DECREF(call->encoding);
    Py_DECREF(call->table);
    Py_DECREF(call->names);
    Py_DECREF(call->spellings);
    Py_DECREF(call->slow_path);
    type->tp_free(self);
    Py_DECREF(type);
}

static PyObject *call_convert(PyObject *self, PyObject *value) {
    if (!is_plain_value(value)) return type_error("expected str or bytes");
    return convert_one((const CallObject *)self, value);
}

static PyObject *call_unsettled(PyObject *self, PyObject *args) {
    const char *data;
    Py_ssize_t size;
    int is_text;
    if (!PyArg_ParseTuple(args, "y#p", &data, &size, &is_text)) return NULL;
    const Span text = {(const uint8_t *)data, (size_t)size};
    return PyLong_FromSize_t(text.size -
                             safe_cut(&((CallObject *)self)->plan.values, text, is_text));
}

int add_call_object(PyObject *module) {
    static PyMethodDef methods[] = {
        {"convert", call_convert, METH_O, NULL},
        {"convert_list", AS_METHOD(convert_list), METH_O, NULL},
        {"unsettled", call_unsettled, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    static PyType_Slot slots[] = {
        {Py_tp_traverse, (void *)call_traverse},
        {Py_tp_dealloc, (void *)call_dealloc},
        {Py_tp_methods, methods},
        {0, NULL},
    };
    static PyType_Spec spec = {"urlcodec._native.Call", sizeof(CallObject), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE |
                                   Py_TPFLAGS_DISALLOW_INSTANTIATION,
                               slots};
    static PyMethodDef functions[] = {
        {"convert_lines", AS_METHOD(convert_block_of_lines), METH_VARARGS | METH_KEYWORDS, NULL},
        {"prepare", AS_METHOD(prepare), METH_VARARGS | METH_KEYWORDS, NULL},
        {NULL, NULL, 0, NULL},
    };
    if (add_type(module, &spec, &state_of(module)->held[HELD_call_type]) < 0) return -1;
    return PyModule_AddFunctions(module, functions);
}
