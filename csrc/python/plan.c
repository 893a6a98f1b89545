#include "plan.h"
#include "call.h"

#include "../core/charset.h"

bool read_call(const State *state, PyObject *plan, PyObject *names, PyObject *keep, Call *call) {
    if ((PyObject *)Py_TYPE(plan) != state->held[HELD_plan_type])
        return type_error("expected a Plan");
    *call = (Call){.plan = (const PlanObject *)plan,
                   .names = names == Py_None ? NULL : names,
                   .keep = keep == Py_None ? NULL : keep};
    const Operation operation = call->plan->plan.operation;
    const bool needs_names = is_query(&call->plan->plan) && operation != FIND_PAIRS;
    return needs_names == (call->names != NULL) || type_error("the names do not fit the plan");
}

// Takes ASCII as bytes.
static int read_set(PyObject *members, void *span) {
    if (!PyBytes_Check(members)) return type_error("expected bytes") != NULL;
    *(Span *)span = bytes_span(members);
    return 1;
}

static bool table_fits(const Coding *coding, PyObject *table) {
    const size_t length = coding->encodes ? ENCODING_TABLE_LENGTH : DECODING_TABLE_LENGTH;
    return coding->route != ROUTE_TABLE || bytes_span(table).size == length * sizeof(uint16_t);
}

static PyObject *plan_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    // clang-format off
    static char *keywords[] = {
        "operation", "policy", "route", "safe", "protect", "plain",
        "plus", "keep_escapes", "normalize", "hides_controls",
        "bare_query", "fragment", "ignore_case", "nulls_faults",
        "encoding", "table", "slow_path", NULL};
    State *state = PyType_GetModuleState(type);
    Settings given = {.kernel = state->kernel};
    PyObject *encoding, *table, *slow_path;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "$sssO&O&O&ppppppppUSO", keywords,
            &given.operation, &given.policy, &given.route,
            read_set, &given.safe, read_set, &given.protect, read_set, &given.plain,
            &given.plus, &given.keep_escapes, &given.normalize, &given.hides_controls,
            &given.bare_query, &given.fragment, &given.ignore_case, &given.nulls_faults,
            &encoding, &table, &slow_path))
        return NULL;
    // clang-format on
    given.table = (const uint16_t *)(const void *)PyBytes_AS_STRING(table);
    Plan plan;
    if (!plan_from_settings(&given, &plan) || !table_fits(&plan.values, table))
        return PyErr_Format(PyExc_ValueError, "these settings make no plan");

    PlanObject *self = (PlanObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->plan = plan;
    self->state = state;
    self->encoding = Py_NewRef(encoding);
    self->table = Py_NewRef(table);
    self->slow_path = Py_NewRef(slow_path);
    return (PyObject *)self;
}

static int plan_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((PlanObject *)self)->slow_path);
    return 0;
}

static void plan_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PlanObject *plan = (PlanObject *)self;
    PyObject_GC_UnTrack(self);
    Py_XDECREF(plan->encoding);
    Py_XDECREF(plan->table);
    Py_XDECREF(plan->slow_path);
    type->tp_free(self);
    Py_DECREF(type);
}

// Reads (subject, names=None, keep=None).
static bool read_arguments(PyObject *self, PyObject *const *args, Py_ssize_t nargs, Call *call) {
    if (nargs < 1 || nargs > 3) return type_error("expected one to three arguments");
    return read_call(((PlanObject *)self)->state, self, nargs > 1 ? args[1] : NULL,
                     nargs > 2 ? args[2] : NULL, call);
}

static PyObject *plan_convert(PyObject *self, PyObject *const *args, Py_ssize_t nargs) {
    Call call;
    if (!read_arguments(self, args, nargs, &call)) return NULL;
    if (!is_plain_value(args[0])) return type_error("expected str or bytes");
    return convert_one(&call, args[0]);
}

static PyObject *plan_convert_list(PyObject *self, PyObject *const *args, Py_ssize_t nargs) {
    Call call;
    return read_arguments(self, args, nargs, &call) ? convert_list(&call, args[0]) : NULL;
}

static PyObject *plan_convert_lines(PyObject *self, PyObject *args, PyObject *kwargs) {
    return convert_block_of_lines((const PlanObject *)self, args, kwargs);
}

static PyObject *plan_unsettled(PyObject *self, PyObject *args) {
    const char *data;
    Py_ssize_t size;
    int is_text;
    if (!PyArg_ParseTuple(args, "y#p", &data, &size, &is_text)) return NULL;
    const Span text = {(const uint8_t *)data, (size_t)size};
    return PyLong_FromSize_t(text.size -
                             safe_cut(&((PlanObject *)self)->plan.values, text, is_text));
}

int add_plan(PyObject *module) {
    static PyMethodDef methods[] = {
        {"convert", AS_METHOD(plan_convert), METH_FASTCALL, NULL},
        {"convert_list", AS_METHOD(plan_convert_list), METH_FASTCALL, NULL},
        {"convert_lines", AS_METHOD(plan_convert_lines), METH_VARARGS | METH_KEYWORDS, NULL},
        {"unsettled", plan_unsettled, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, (void *)plan_new},
        {Py_tp_traverse, (void *)plan_traverse},
        {Py_tp_dealloc, (void *)plan_dealloc},
        {Py_tp_methods, methods},
        {0, NULL},
    };
    static PyType_Spec spec = {"urlcodec._native.Plan", sizeof(PlanObject), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE,
                               slots};
    return add_type(module, &spec, &state_of(module)->held[HELD_plan_type]);
}
