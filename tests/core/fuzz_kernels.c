// A libFuzzer target: the kernels against the scalar one.
#include "compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!scalar) set_up();
    if (size >= 2 && size <= INPUT_MAX) compare_kernels(data[0], data[1], data + 2, size - 2);
    return 0;
}
