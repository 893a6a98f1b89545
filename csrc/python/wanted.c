#include "wanted.h"
#include "source.h"

// The name as it is in a decoded field: bytes, or None if no field can have it.
static PyObject *spell(const PlanObject *plan, PyObject *name, bool is_text) {
    if (PyUnicode_Check(name) && (is_text || plan->plan.names.route == ROUTE_UTF8)) {
        PyObject *utf8 = PyUnicode_AsUTF8String(name);
        if (utf8 || !clear_error(PyExc_UnicodeError)) return utf8;
    }
    return PyObject_CallFunctionObjArgs(plan->state->held[HELD_spell_name], name, plan->encoding,
                                        is_text ? Py_True : Py_False, NULL);
}

NEVER_INLINE static bool read_odd_name(const PlanObject *plan, PyObject *name, bool is_text,
                                       Wanted *wanted, Span *text) {
    if (!wanted->spellings) wanted->spellings = PyList_New(0);
    PyObject *spelling = wanted->spellings ? spell(plan, name, is_text) : NULL;
    if (!spelling) return false;
    *text = PyBytes_Check(spelling) ? bytes_span(spelling) : (Span){NULL, 0};
    const int status = PyList_Append(wanted->spellings, spelling);
    Py_DECREF(spelling);
    return status == 0;
}

static bool read_patterns(const PlanObject *plan, PyObject *names, bool is_text, Wanted *wanted,
                          Pattern *patterns, Matcher *matcher) {
    const size_t count = name_count(names);
    for (size_t i = 0; i < count; i++) {
        PyObject *name = name_at(names, i);
        Span text;
        if (is_plain_text(name) && PyUnicode_IS_ASCII(name))
            text = (Span){PyUnicode_DATA(name), (size_t)PyUnicode_GET_LENGTH(name)};
        else if (PyBytes_CheckExact(name) && !is_text)
            text = bytes_span(name);
        else if (!read_odd_name(plan, name, is_text, wanted, &text))
            return false;
        patterns[i] = pattern_of(text, plan->plan.operation == REMOVE_PARAMS);
    }
    matcher_init(matcher, patterns, count, plan->plan.ignore_case);
    return true;
}

bool read_task(const Call *call, bool is_text, Wanted *wanted, Task *task) {
    *task = (Task){.plan = &call->plan->plan, .is_text = is_text};
    if (!call->names) return true;
    const size_t count = name_count(call->names);
    Pattern *patterns =
        buffer_reserve(&wanted->patterns, (count + name_count(call->keep)) * sizeof(Pattern));
    if (!patterns) return PyErr_NoMemory();
    task->names = &wanted->names;
    if (!read_patterns(call->plan, call->names, is_text, wanted, patterns, &wanted->names))
        return false;
    if (!name_count(call->keep)) return true;
    task->keep = &wanted->keep;
    return read_patterns(call->plan, call->keep, is_text, wanted, patterns + count, &wanted->keep);
}

void wanted_free(Wanted *wanted) {
    wanted_clear(wanted);
    buffer_free(&wanted->patterns);
}
