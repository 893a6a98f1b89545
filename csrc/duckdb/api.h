// The few functions that urlcodec calls in DuckDB's stable C extension interface, v1.2.0. DuckDB
// hands over a table of function pointers whose order never changes; each is known by its place.
#ifndef URLCODEC_DUCKDB_API_H
#define URLCODEC_DUCKDB_API_H

#include "../core/span.h"

#define API_VERSION "v1.2.0"

// DuckDB's objects are opaque.
typedef void *Database, *Connection, *Type, *Function, *CallInfo, *Chunk, *Vector, *LoadInfo;
typedef void ScalarBody(CallInfo, Chunk arguments, Vector result);

enum { TYPE_VARCHAR = 17, TYPE_BLOB = 18 };

// What DuckDB gives to an extension as it loads it.
typedef struct {
    void (*set_error)(LoadInfo, const char *message);
    Database *(*get_database)(LoadInfo);
    const void *(*get_table)(LoadInfo, const char *version);
} Loader;

// An item of a vector of strings. A short one lies in the item itself, from `start` on.
typedef struct {
    uint32_t size;
    uint8_t start[4];
    union {
        uint8_t rest[8];
        const uint8_t *data;
    };
} String;

// An item of a vector of lists.
typedef struct {
    uint64_t offset;
    uint64_t length;
} List;

// Those that give an int give 0 on success.
// clang-format off
#define EACH_API_FUNCTION(X) \
    X(3, int, connect, (Database, Connection *)) \
    X(6, void, disconnect, (Connection *)) \
    X(156, Type, new_type, (int kind)) \
    X(159, Type, new_list_type, (Type item)) \
    X(163, Type, new_struct_type, (Type *members, const char **names, uint64_t count)) \
    X(184, void, free_type, (Type *)) \
    X(190, Vector, chunk_vector, (Chunk, uint64_t index)) \
    X(191, uint64_t, chunk_length, (Chunk)) \
    X(194, void *, vector_items, (Vector)) \
    X(195, uint64_t *, vector_validity, (Vector)) \
    X(196, void, make_validity, (Vector)) \
    X(198, void, store_string, (Vector, uint64_t index, const void *data, uint64_t size)) \
    X(199, Vector, list_items, (Vector)) \
    X(201, int, set_list_length, (Vector, uint64_t length)) \
    X(202, int, reserve_list, (Vector, uint64_t length)) \
    X(203, Vector, struct_member, (Vector, uint64_t index)) \
    X(209, Function, new_function, (void)) \
    X(210, void, free_function, (Function *)) \
    X(211, void, set_name, (Function, const char *)) \
    X(213, void, pass_nulls, (Function)) \
    X(215, void, add_parameter, (Function, Type)) \
    X(216, void, set_result_type, (Function, Type)) \
    X(218, void, set_body, (Function, ScalarBody *)) \
    X(219, int, register_function, (Connection, Function)) \
    X(221, void, fail_call, (CallInfo, const char *message))
// clang-format on

#define AS_MEMBER(place, Result, name, parameters) Result(*name) parameters;
typedef struct {
    EACH_API_FUNCTION(AS_MEMBER)
} Api;

// Filled in by each load, always with the same functions.
extern Api duckdb;

#endif
