#include "recipe.h"

#include "syntax.h"

Span take_item(Span *list) {
    const uint8_t *at = list->data;
    const uint8_t *end = end_of(*list);
    size_t size = 0;
    while (at < end && WITHIN(*at, '0', '9')) size = 10 * size + (size_t)(*at++ - '0');
    const bool is_null = at == list->data;
    if (at < end) at++;
    size = smaller(size, (size_t)(end - at));
    *list = span_between(at + size, end);
    return (Span){is_null ? NULL : at, size};
}

static Span *entry_named(Recipe *recipe, Span name) {
#define RETURN_IF_NAMED(entry)                                                                     \
    if (spells(name, #entry)) return &recipe->entry;
    EACH_RECIPE_ENTRY(RETURN_IF_NAMED)
    return NULL;
}

bool read_recipe(Span packed, Recipe *recipe) {
    *recipe = (Recipe){0};
    while (packed.size) {
        Span *entry = entry_named(recipe, take_item(&packed));
        if (!entry) return false;
        *entry = take_item(&packed);
    }
    return true;
}
