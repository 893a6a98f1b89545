// Runs a task over one Arrow array.
#ifndef URLCODEC_ARROW_CONVERT_H
#define URLCODEC_ARROW_CONVERT_H

#include "../task.h"
#include "chunk.h"
#include "reader.h"

// `first_row` is the array's place in its column, for errors. Gives NULL with an exception.
Chunk *convert_array(const Task *task, const ColumnType *type, const ArrowArray *array,
                     int64_t first_row);

#endif
