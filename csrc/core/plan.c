#include "plan.h"

// The index of `name` in a list that ends with NULL, or -1.
static int index_of(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0) return i;
    return -1;
}

bool plan_from_settings(const Settings *settings, Plan *plan) {
    static const char *const OPERATIONS[] = {[ENCODE] = "encode",
                                             [DECODE] = "decode",
                                             [FIND_PARAM] = "param",
                                             [FIND_PARAMS] = "params",
                                             [FIND_PAIRS] = "pairs",
                                             [REMOVE_PARAMS] = "remove",
                                             NULL};
    static const char *const POLICIES[] = {[POLICY_STRICT] = "strict",
                                           [POLICY_KEEP] = "keep",
                                           [POLICY_REPLACE] = "replace",
                                           [POLICY_HANDLER] = "handler",
                                           NULL};
    static const char *const ROUTES[] = {[ROUTE_UTF8] = "utf-8",
                                         [ROUTE_TABLE] = "table",
                                         [ROUTE_CODEC] = "codec",
                                         [ROUTE_OVERRIDE] = "override",
                                         NULL};
    const int operation = index_of(OPERATIONS, settings->operation);
    const int policy = index_of(POLICIES, settings->policy);
    const int route = index_of(ROUTES, settings->route);
    if (!settings->kernel || operation < 0 || policy < 0 || route < 0) return false;

    Coding names = {.kernel = settings->kernel,
                    .rules = {.space = ' '},
                    .policy = POLICY_KEEP, // a fault in another field's name is no error
                    .route = (Route)route,
                    .table = settings->table};
    if (settings->plus) write_space_as_plus(&names.rules);

    Coding values = names;
    values.encodes = operation == ENCODE;
    values.policy = (Policy)policy;
    values.normalizes = settings->normalize;
    values.hides_controls = settings->hides_controls;
    values.rules.keep_escapes = settings->keep_escapes;
    values.rules.protects = settings->protect.size > 0;
    set_add_all(&values.rules.safe, settings->safe);
    set_add_all(&values.rules.protect, settings->protect);
    set_add_all(&values.plain, settings->plain);

    *plan = (Plan){.operation = (Operation)operation,
                   .values = values,
                   .names = names,
                   .syntax = {.bare = settings->bare_query,
                              .skips_mark = true,
                              .fragment = settings->fragment,
                              .separator = '&'},
                   .ignore_case = settings->ignore_case,
                   .nulls_faults = settings->nulls_faults};
    return true;
}
