// The DuckDB extension's entry point, which adds the functions that urlcodec.duckdb's macros call.
#include "functions.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

Api duckdb;

static void read_table(void (*const *table)(void)) {
#define READ_ENTRY(place, Result, name, parameters)                                                \
    duckdb.name = (Result(*) parameters)table[place];
    EACH_API_FUNCTION(READ_ENTRY)
}

static bool add_function(Connection connection, const char *name, ScalarBody *body,
                         bool takes_names, Type result) {
    Type constant = duckdb.new_type(TYPE_BLOB);
    Type text = duckdb.new_type(TYPE_VARCHAR);
    Function function = duckdb.new_function();
    duckdb.set_name(function, name);
    duckdb.add_parameter(function, constant);
    duckdb.add_parameter(function, text);
    if (takes_names) duckdb.add_parameter(function, text);
    duckdb.set_result_type(function, result);
    duckdb.pass_nulls(function);
    duckdb.set_body(function, body);
    const bool added = duckdb.register_function(connection, function) == 0;
    duckdb.free_function(&function);
    duckdb.free_type(&text);
    duckdb.free_type(&constant);
    return added;
}

static bool add_functions(Connection connection) {
    Type text = duckdb.new_type(TYPE_VARCHAR);
    Type pair = duckdb.new_struct_type((Type[]){text, text}, (const char *[]){"name", "value"}, 2);
    Type pairs = duckdb.new_list_type(pair);
    const bool added = add_function(connection, "urlcodec_encode", run_convert, false, text) &&
                       add_function(connection, "urlcodec_decode", run_convert, false, text) &&
                       add_function(connection, "urlcodec_param", run_param, true, text) &&
                       add_function(connection, "urlcodec_pairs", run_pairs, false, pairs) &&
                       add_function(connection, "urlcodec_remove", run_remove, true, text) &&
                       add_function(connection, "urlcodec_sort", run_sort, false, text);
    duckdb.free_type(&pairs);
    duckdb.free_type(&pair);
    duckdb.free_type(&text);
    return added;
}

// DuckDB finds this by the name of the file, urlcodec.duckdb_extension.
EXPORTED bool urlcodec_init_c_api(LoadInfo info, const Loader *loader) {
    const void *table = loader->get_table(info, API_VERSION);
    if (!table) return false; // DuckDB has noted why
    read_table(table);
    Database *database = loader->get_database(info);
    Connection connection = NULL;
    const bool added =
        database && duckdb.connect(*database, &connection) == 0 && add_functions(connection);
    if (connection) duckdb.disconnect(&connection);
    if (!added) loader->set_error(info, "urlcodec could not add its functions");
    return added;
}
