// The ColumnResult type: a finished column, exported through the Arrow PyCapsule interface.
#ifndef URLCODEC_COLUMN_RESULT_H
#define URLCODEC_COLUMN_RESULT_H

#include "module.h"

#include "../core/arrow/column.h"

// Takes over one reference to `column`, also on failure.
PyObject *new_column_result(const State *, Column *column);

#endif
