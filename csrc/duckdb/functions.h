// The bodies of the SQL functions. Each takes its constant and the rows, and two take names.
#ifndef URLCODEC_DUCKDB_FUNCTIONS_H
#define URLCODEC_DUCKDB_FUNCTIONS_H

#include "api.h"

ScalarBody run_convert, run_param, run_pairs, run_remove, run_sort;

#endif
