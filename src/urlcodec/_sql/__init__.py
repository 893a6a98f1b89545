"""The SQL functions, for DuckDB and Spark."""
