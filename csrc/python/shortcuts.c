// Compiled twins of the functions that take options by keyword, so that a usual call needs no
// Python frame. Each is bound to its `general` Python function, which takes any other call, and to
// `plan_for`, which gives the plan for some options.
#include "call.h"

enum { RECENT_PLANS = 16, OPTIONS_MAX = 12 };

// A call's options: the name and the value of each in turn.
typedef struct {
    PyObject *items[2 * OPTIONS_MAX];
    Py_ssize_t count;
} Options;

// Fails on an option that is not plain. With `keep`, takes that keyword apart from the options.
static bool read_options(const State *state, PyObject *const *values, PyObject *kwnames,
                         Options *options, PyObject **keep) {
    options->count = 0;
    if (PyTuple_GET_SIZE(kwnames) > OPTIONS_MAX) return false;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(kwnames); i++) {
        PyObject *name = PyTuple_GET_ITEM(kwnames, i);
        if (keep && name == state->names[NAME_keep]) {
            *keep = values[i];
            continue;
        }
        if (!PyUnicode_CheckExact(values[i]) && !PyBool_Check(values[i])) return false;
        options->items[options->count++] = name;
        options->items[options->count++] = values[i];
    }
    return true;
}

// A list that C alone sees holds tuples of a plan and its options. Options are compared by
// identity, as a call site passes the same constants each time.
static Py_ssize_t slot_for(const Options *options) {
    uint64_t hash = 0;
    for (Py_ssize_t i = 0; i < options->count; i++)
        hash = (hash + (uintptr_t)options->items[i]) * 0x9E3779B97F4A7C15u;
    return (Py_ssize_t)((hash >> 32) % RECENT_PLANS);
}

static PyObject *recent_plan(const Shortcut *shortcut, const Options *options) {
#if PY_VERSION_HEX >= 0x030D0000
    PyObject *entry = PyList_GetItemRef(shortcut->recent_plans, slot_for(options));
#else
    PyObject *entry = Py_NewRef(PyList_GET_ITEM(shortcut->recent_plans, slot_for(options)));
#endif
    bool same = entry != Py_None && PyTuple_GET_SIZE(entry) == options->count + 1;
    for (Py_ssize_t i = 0; same && i < options->count; i++)
        same = PyTuple_GET_ITEM(entry, i + 1) == options->items[i];
    PyObject *plan = same ? Py_NewRef(PyTuple_GET_ITEM(entry, 0)) : NULL;
    Py_DECREF(entry);
    return plan;
}

static PyObject *make_plan(const Shortcut *shortcut, const Options *options) {
    PyObject *kwargs = PyDict_New();
    for (Py_ssize_t i = 0; kwargs && i < options->count; i += 2)
        if (PyDict_SetItem(kwargs, options->items[i], options->items[i + 1]) < 0) Py_CLEAR(kwargs);
    if (!kwargs) return NULL;
    PyObject *plan = PyObject_VectorcallDict(shortcut->plan_for, NULL, 0, kwargs);
    Py_DECREF(kwargs);
    if (!plan) return NULL;

    PyObject *entry = PyTuple_New(options->count + 1);
    for (Py_ssize_t i = 0; entry && i <= options->count; i++)
        PyTuple_SET_ITEM(entry, i, Py_NewRef(i ? options->items[i - 1] : plan));
    if (!entry || PyList_SetItem(shortcut->recent_plans, slot_for(options), entry) < 0)
        Py_CLEAR(plan);
    return plan;
}

// Gives NULL, with no exception, for options that `general` is to take or to refuse.
NEVER_INLINE static PyObject *plan_for_keywords(const State *state, const Shortcut *shortcut,
                                                PyObject *const *values, PyObject *kwnames,
                                                PyObject **keep) {
    Options options;
    if (!read_options(state, values, kwnames, &options, keep)) return NULL;
    if (!options.count) return Py_NewRef(shortcut->default_plan);
    PyObject *plan = recent_plan(shortcut, &options);
    if (!plan) plan = make_plan(shortcut, &options);
    if (!plan) clear_error(PyExc_TypeError);
    return plan;
}

// Names that Python would accept as they are, as one name or a tuple; or NULL, with no exception.
static PyObject *plain_names(PyObject *names, ShortcutName name) {
    if (is_plain_value(names)) return name == SHORTCUT_query_params ? NULL : Py_NewRef(names);
    const bool is_sequence = PyList_CheckExact(names) || PyTuple_CheckExact(names);
    if (!is_sequence || name == SHORTCUT_query_param) return NULL;
    PyObject *tuple = PySequence_Tuple(names);
    for (Py_ssize_t i = 0; tuple && i < PyTuple_GET_SIZE(tuple); i++)
        if (!is_plain_value(PyTuple_GET_ITEM(tuple, i))) Py_CLEAR(tuple);
    return tuple;
}

static bool are_distinct(const Matcher *matcher) {
    for (size_t i = 0; i < matcher->count; i++) {
        const Span name = matcher->patterns[i].text;
        if (!name.data || match_name(matcher, name) != i) return false;
    }
    return matcher->count > 0;
}

// Gives NULL, with no exception, if a name is given twice.
static PyObject *convert_params(const Call *call, PyObject *url) {
    Workspace *workspace = take_workspace(call->plan->state);
    if (!workspace) return NULL;
    const bool is_text = !PyBytes_CheckExact(url);
    Task *task = &workspace->tasks[is_text];
    PyObject *result = NULL;
    if (read_task(call, is_text, &workspace->wanted[is_text], task) && are_distinct(task->names)) {
        Fault fault;
        result = convert_row(call, workspace, url, &fault);
        if (!result) raise_fault(call->plan, &fault, false);
    }
    return_workspace(call->plan->state, workspace);
    return result;
}

static PyObject *convert_with_names(ShortcutName name, const PlanObject *plan, PyObject *url,
                                    PyObject *names, PyObject *keep) {
    Call call = {.plan = plan, .names = plain_names(names, name)};
    if (call.names && keep) call.keep = plain_names(keep, name);
    PyObject *result = NULL;
    if (call.names && (call.keep || !keep))
        result =
            name == SHORTCUT_query_params ? convert_params(&call, url) : convert_one(&call, url);
    Py_XDECREF(call.names);
    Py_XDECREF(call.keep);
    return result;
}

ALWAYS_INLINE PyObject *take_shortcut(PyObject *module, ShortcutName name, FASTCALL_PARAMETERS) {
    const State *state = state_of(module);
    const Shortcut *shortcut = &state->shortcuts[name];
    if (!shortcut->default_plan)
        return PyErr_Format(PyExc_RuntimeError, "urlcodec is not imported");
    const bool takes_list = name == SHORTCUT_encode_many || name == SHORTCUT_decode_many;
    const bool takes_value = name == SHORTCUT_encode || name == SHORTCUT_decode;
    const bool takes_names = !takes_list && !takes_value && name != SHORTCUT_query_pairs;
    if (nargs != 1 + takes_names ||
        !(takes_list ? PyList_CheckExact(args[0]) : is_plain_value(args[0])))
        return PyObject_Vectorcall(shortcut->general, args, (size_t)nargs, kwnames);
    if (takes_value && !kwnames)
        return convert_value((const PlanObject *)shortcut->default_plan, args[0]);

    PyObject *keep = NULL;
    PyObject *plan = kwnames ? plan_for_keywords(state, shortcut, args + nargs, kwnames,
                                                 name == SHORTCUT_remove_params ? &keep : NULL)
                             : Py_NewRef(shortcut->default_plan);
    const Call call = {.plan = (const PlanObject *)plan};
    PyObject *result = NULL;
    if (plan && takes_names)
        result = convert_with_names(name, call.plan, args[0], args[1], keep);
    else if (plan && takes_list)
        result = convert_list(&call, args[0]);
    else if (plan)
        result = takes_value ? convert_value(call.plan, args[0]) : convert_one(&call, args[0]);
    Py_XDECREF(plan);
    if (result || PyErr_Occurred()) return result;
    return PyObject_Vectorcall(shortcut->general, args, (size_t)nargs, kwnames);
}

#define LOOKUP_OPTIONS(private)                                                                    \
    "bare_query=False, encoding='utf-8', errors='keep', plus=True, protect='', "                   \
    "ignore_case=" private ", fragment=" private

// clang-format off
#define EACH_SHORTCUT(X) \
    X(encode, "src, **options", "The same as URLEncoder(**options).encode(src).") \
    X(decode, "src, **options", "The same as URLEncoder(**options).decode(src).") \
    X(encode_many, "values, **options", "The same as URLEncoder(**options).encode_many(values).") \
    X(decode_many, "values, **options", "The same as URLEncoder(**options).decode_many(values).") \
    X(query_param, "url, name, *, " LOOKUP_OPTIONS("False"), \
      "The first value of the parameter `name`, decoded, or None if there is none.") \
    X(query_params, "url, names, *, " LOOKUP_OPTIONS("False"), \
      "A dict of each name's first value, or None, in the order of `names`.") \
    X(query_pairs, "url, *, " LOOKUP_OPTIONS("False"), \
      "The (name, value) of each field in order, with repeats and blank values.") \
    X(remove_params, "url, names, *, keep=(), " LOOKUP_OPTIONS("True"), \
      "The URL less each field whose name matches `names` and not `keep`.")
// clang-format on

#define AS_FUNCTION(name, parameters, summary)                                                     \
    static PyObject *shortcut_##name(PyObject *module, FASTCALL_PARAMETERS) {                      \
        return take_shortcut(module, SHORTCUT_##name, args, nargs, kwnames);                       \
    }
EACH_SHORTCUT(AS_FUNCTION)

#define AS_DEFINITION(name, parameters, summary)                                                   \
    [SHORTCUT_##name] = {#name, AS_METHOD(shortcut_##name), METH_FASTCALL | METH_KEYWORDS,         \
                         #name "($module, /, " parameters ")\n--\n\n" summary},
static PyMethodDef definitions[SHORTCUT_COUNT] = {EACH_SHORTCUT(AS_DEFINITION)};

static PyObject *bind_shortcut(PyObject *module, PyObject *args) {
    const char *name;
    PyObject *general, *plan_for;
    if (!PyArg_ParseTuple(args, "sOO", &name, &general, &plan_for)) return NULL;
    int index = 0;
    while (index < SHORTCUT_COUNT && strcmp(definitions[index].ml_name, name) != 0) index++;
    if (index == SHORTCUT_COUNT) return PyErr_Format(PyExc_ValueError, "%s has no shortcut", name);

    Shortcut *shortcut = &state_of(module)->shortcuts[index];
    PyObject *recent_plans = PyList_New(RECENT_PLANS);
    if (!recent_plans) return NULL;
    for (int i = 0; i < RECENT_PLANS; i++) PyList_SET_ITEM(recent_plans, i, Py_NewRef(Py_None));
    Py_XSETREF(shortcut->recent_plans, recent_plans);
    Py_XSETREF(shortcut->general, Py_NewRef(general));
    Py_XSETREF(shortcut->plan_for, Py_NewRef(plan_for));
    PyObject *default_plan = PyObject_CallNoArgs(plan_for);
    if (!default_plan) return NULL;
    Py_XSETREF(shortcut->default_plan, default_plan);
    return PyCFunction_NewEx(&definitions[index], module, NULL);
}

int add_shortcuts(PyObject *module) {
    static PyMethodDef functions[] = {
        {"bind_shortcut", bind_shortcut, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    return PyModule_AddFunctions(module, functions);
}
