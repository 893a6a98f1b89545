// A libFuzzer target: the kernels against the scalar one, and columns against single rows.
#include "compare_columns.h"
#include "compare_kernels.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t switches;
    if (!scalar) set_up();
    if (size < sizeof switches || size > INPUT_MAX) return 0;
    memcpy(&switches, data, sizeof switches);
    compare_kernels(data[0], data[1], data + sizeof switches, size - sizeof switches);
    compare_columns(switches, data + sizeof switches, size - sizeof switches);
    return 0;
}
