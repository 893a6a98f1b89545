#include "workspace.h"

#include "../core/atomics.h"

static Workspace *swap_spare(State *state, Workspace *workspace) {
#ifdef Py_GIL_DISABLED
    return pointer_swap(&state->spare_workspace, workspace);
#else
    Workspace *spare = state->spare_workspace;
    state->spare_workspace = workspace;
    return spare;
#endif
}

Workspace *take_workspace(State *state) {
    Workspace *workspace = swap_spare(state, NULL);
    if (!workspace) workspace = calloc(1, sizeof *workspace);
    if (!workspace) PyErr_NoMemory();
    return workspace;
}

void free_workspace(Workspace *workspace) {
    if (!workspace) return;
    converter_free(&workspace->converter);
    buffer_discard(&workspace->text);
    free(workspace);
}

void return_workspace(State *state, Workspace *workspace) {
    enum { KEPT_SIZE_MAX = 32 << 10 };
    const Converter *converter = &workspace->converter;
    const size_t output_size =
        converter->output.columns ? converter->output.columns->data.capacity : 0;
    const bool is_small =
        workspace->text.capacity + converter->spans.capacity + output_size <= KEPT_SIZE_MAX;
    Workspace *unwanted = is_small ? swap_spare(state, workspace) : workspace;
    if (unwanted) free_workspace(unwanted);
}

bool load_row(Workspace *workspace, const Kernel *kernel, const Source *source) {
    Converter *converter = &workspace->converter;
    uint8_t *room = buffer_reserve(&workspace->text, utf8_room(source) + KERNEL_SLACK);
    if (!room) return fail(&converter->fault, FAULT_NO_MEMORY);
    const Span utf8 = read_utf8(kernel, source, room);
    if (utf8.size == HAS_SURROGATE) return fail(&converter->fault, FAULT_NEEDS_HOST);
    if (utf8.data != room) memcpy(room, utf8.data, utf8.size);
    workspace->row = (Span){room, utf8.size};
    converter->scanned =
        (Rows){.spans = &workspace->row, .count = 1, .text = {room, utf8.size}, .padded = true};
    return true;
}
