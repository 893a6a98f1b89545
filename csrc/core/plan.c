#include "plan.h"

// The index of `name` in a list that ends with NULL, or -1.
static int index_of(const char *const *names, Span name) {
    for (int i = 0; names[i]; i++)
        if (spells(name, names[i])) return i;
    return -1;
}

static bool is_on(Span value) { return value.size > 0; }

bool make_plan(const Recipe *recipe, const uint16_t *table, Plan *plan) {
    // In the order of each enumeration.
    static const char *const OPERATIONS[] = {"encode", "decode", "param", "params",
                                             "pairs",  "remove", "sort",  NULL};
    static const char *const POLICIES[] = {"strict", "keep", "replace", "handler", NULL};
    static const char *const ROUTES[] = {"utf-8", "table", "codec", NULL};
    const int operation = index_of(OPERATIONS, recipe->operation);
    const int policy = index_of(POLICIES, recipe->errors);
    const int route = index_of(ROUTES, recipe->encoding);
    const Kernel *kernel = kernel_named(recipe->kernel);
    if (!kernel || operation < 0 || policy < 0 || route < 0) return false;
    if (route == ROUTE_TABLE && !table) return false;

    Coding names = {.kernel = kernel,
                    .rules = {.space = ' '},
                    .policy = POLICY_KEEP, // a fault in another field's name is no error
                    .route = (Route)route,
                    .table = table};
    if (is_on(recipe->plus)) write_space_as_plus(&names.rules);

    Coding values = names;
    values.encodes = operation == ENCODE || operation == SORT_PARAMS;
    if (operation == SORT_PARAMS) values.rules = (Rules){.space = ' '}; // it only reads a '+'
    values.policy = (Policy)policy;
    values.normalizes = is_on(recipe->normalize);
    values.hides_controls = is_on(recipe->hides_controls);
    values.rules.keep_escapes = is_on(recipe->keep_escapes) || values.normalizes;
    values.rules.protects = is_on(recipe->protect);
    set_add_all(&values.rules.safe, recipe->safe);
    set_add_all(&values.rules.protect, recipe->protect);
    set_add_all(&values.plain, recipe->plain);

    *plan = (Plan){.operation = (Operation)operation,
                   .values = values,
                   .names = names,
                   .syntax = {.bare = is_on(recipe->bare_query),
                              .skips_mark = true,
                              .fragment = is_on(recipe->fragment),
                              .separator = '&',
                              .finds_rare_marks = operation == REMOVE_PARAMS,
                              .finds_backslashes = is_on(recipe->for_lines)},
                   .mask = recipe->mask,
                   .for_lines = is_on(recipe->for_lines),
                   .ignore_case = is_on(recipe->ignore_case),
                   .nulls_faults = is_on(recipe->nulls_faults)};
    return true;
}
