"""The functions in DuckDB, both natively and through Arrow."""

import importlib
import os
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest
import samples
import secrets_in_urls
from oracle import outcome

duckdb = pytest.importorskip("duckdb")
pa = pytest.importorskip("pyarrow")

VERSION = tuple(map(int, duckdb.__version__.split(".")[:2]))
UNSIGNED = {"allow_unsigned_extensions": True}


@pytest.fixture
def register(uc):
    return importlib.import_module("urlcodec.duckdb").register


@pytest.fixture(params=["native", "arrow"])
def way(request, uc):
    if request.param == "native" and uc.kernel() == "python":
        pytest.skip("needs the C extension")
    return request.param


@pytest.fixture
def connection(way):
    with duckdb.connect(config=UNSIGNED if way == "native" else {}) as connection:
        yield connection


def one(connection, sql):
    (row,) = connection.execute(sql).fetchall()
    return row


def test_examples(connection, register, way):
    assert register(connection) == way
    assert one(
        connection,
        "select pct_encode('a é'), pct_decode('a+%C3%A9'), url_param('?q=a+b', 'q'), "
        "url_pairs('?a=1&b'), url_remove_params('/?utm_a=1&B=2&c', ['utm_*', null, 'b'])",
    ) == (
        "a%20%C3%A9",
        "a+é",
        "a b",
        [{"name": "a", "value": "1"}, {"name": "b", "value": ""}],
        "/?c",
    )
    assert one(
        connection,
        "select pct_encode(null), url_param('?a', null), url_param(null, 'a'), url_pairs(null), "
        "url_remove_params('?a', null), url_remove_params('?a', []), url_pairs('')",
    ) == (None, None, None, None, None, "?a", [])
    assert one(connection, "select current_setting('allow_unsigned_extensions')") == (
        way == "native",
    )


@pytest.mark.parametrize("errors", ["keep", "null", "replace"])
def test_random_rows(connection, register, way, rng, errors):
    options = {"errors": errors, "ignore_case": True, "fragment": True, "protect": "/"}
    assert register(connection, **options) == way
    urls = [rng.choice([samples.url, samples.plain_url, lambda _: None])(rng) for _ in range(2500)]
    urls = [url and samples.without_nesting(url) for url in urls]
    names = [rng.choice(["a", "b", "é", "a" * 32, None]) for _ in urls]
    connection.register("given", pa.table({"u": urls, "n": names}))
    connection.execute("create table t as from given")
    rows = connection.execute(
        "select pct_encode(u), pct_decode(u), url_param(u, 'a'), url_param(u, n), url_pairs(u), "
        "url_remove_params(u, ['a*']), url_remove_params(u, [n]) from t"
    ).fetchall()

    def expect(function, *args):
        result = None if None in args else outcome(function, *args, **options)
        return None if isinstance(result, tuple) else result

    for url, name, row in zip(urls, names, rows, strict=True):
        pairs = expect(oracle.query_pairs, url)
        assert row == (
            expect(oracle.encode, url),
            expect(oracle.decode, url),
            expect(oracle.query_param, url, "a"),
            expect(oracle.query_param, url, name),
            pairs and [{"name": key, "value": value} for key, value in pairs],
            expect(oracle.remove_params, url, ["a*"]),
            expect(oracle.remove_params, url, [name] if name else []),
        )


def test_keep_mask_and_preset(connection, register, way, uc, rng):
    assert register(connection, keep=["i*"], mask="x", preset=uc.URI, unsafe="a") == way
    sql = (
        "select url_remove_params('/?id=1&a=2', '*'), url_sort_params('/?b&a'), pct_encode('/a b')"
    )
    assert one(connection, sql) == ("/?id=1&a=x", "/?a=&b=", "/%61%20b")
    urls, expected = zip(*[secrets_in_urls.planted(rng, "x") for _ in range(200)], strict=True)
    sql = f"select url_remove_params(unnest($1), {secrets_in_urls.PATTERNS})"
    assert connection.execute(sql, [list(urls)]).fetchall() == [(url,) for url in expected]
    with pytest.raises(TypeError, match="preset"):
        register(connection, preset="uri")


def test_lists_of_patterns_from_other_functions(connection, register):
    register(connection)
    sql = """select url_remove_params('?a&1:b&c', names) from (
        select n, [null, 'a', '1:b', 'c'][n:] as names from range(1, 6) t(n)) order by n"""
    assert connection.sql(sql).fetchall() == [("",), ("",), ("?a",), ("?a&1:b",), ("?a&1:b&c",)]


def test_long_rows_and_short_results(connection, register):
    register(connection)
    sql = """select count(*) from (select repeat('é ', (n * n % 9000)::int) s from range(3000) t(n))
             where pct_decode(pct_encode(s)) = s and url_pairs('?a=' || s)[1].value = s"""
    assert one(connection, sql) == (3000,)


def test_dictionary_entries_that_a_filter_removed(connection, register, tmp_path):
    register(connection)
    rows = "select ['%41', '%'][n % 2 + 1] u, n % 2 = 0 ok from range(20000) t(n)"
    connection.execute(f"copy ({rows}) to '{tmp_path}/t.parquet'")
    sql = f"select min(pct_decode(u)), count(*) from '{tmp_path}/t.parquet' where ok"
    assert one(connection, sql) == ("A", 10000)
    assert one(connection, "select pct_decode('%41'::enum('%41', '%')::varchar)") == ("A",)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("pct_decode(u)", "position 4: '%FF' is not valid utf-8"),
        ("url_param(u, n)", "position 4: '%FF' is not valid utf-8"),
        ("url_pairs(replace(u, 'FF', ''))", "position 4: '%' is not followed by two hex digits"),
    ],
)
def test_a_bad_row_is_an_ordinary_error(connection, register, call, message):
    register(connection, prefix="p_", errors="strict")
    connection.execute("create table t as from (values ('?b=1', 'b'), ('?a=é%FF', 'a')) v(u, n)")
    with pytest.raises(duckdb.InvalidInputException) as caught:
        one(connection, f"select p_{call} from t")
    assert (
        f'row 1, {message}; pass errors="keep" to leave it as written '
        f"(in p_{call.partition('(')[0]}; the row is counted within a batch)"
    ) in str(caught.value)
    assert one(connection, "select p_pct_decode('%41')") == ("A",)


def test_options_that_need_python(connection, register):
    assert register(connection, encoding="shift_jis") == "arrow"
    assert one(connection, "select pct_decode('%83z'), url_param('?a=%83z', 'a')") == ("ホ", "ホ")
    assert register(connection, errors="surrogateescape") == "arrow"
    for call in ("pct_decode(u)", "url_param(u, n)"):
        with pytest.raises(duckdb.Error, match="surrogates not allowed"):
            one(connection, f"select {call} from (values ('?a=%FF', 'a'), ('', 'b')) v(u, n)")


def test_prefixes_and_options_are_no_sql(connection, register):
    prefix = "x\"; drop table t; -- {row}'."
    connection.execute("create table t as select 1")
    register(connection, prefix=prefix, safe="'\"\\\0\n);")
    name = '"' + prefix.replace('"', '""') + 'pct_encode"'
    assert one(connection, f"select {name}('\"; ' || chr(0)) from t") == ('";%20\0',)


def test_again_and_from_cursors(connection, register):
    register(connection)
    register(connection, plus=True)
    sql = "select pct_encode('a b')"
    assert one(connection, sql) == ("a+b",)
    with pytest.raises(duckdb.CatalogException):
        one(connection.cursor(), sql)

    def work(_):
        with connection.cursor() as cursor:
            register(cursor, safe=" ")
            return one(cursor, sql)

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(work, range(3))) == {("a b",)}
    assert one(connection, sql) == ("a+b",)


def test_names(connection, register):
    register(connection, prefix="A_", plus=False)
    register(connection, prefix="a_")
    by_name = "name := 'q', url := '/?q=1+2'" if VERSION >= (1, 4) else "'/?q=1+2', 'q'"
    assert one(connection, f"select a_url_param({by_name})") == ("1 2",)
    assert one(connection, "select a_url_remove_params('/?[a]=1&b', '[a]')") == ("/?b",)


def test_a_macro_of_the_same_name_is_hidden_and_kept(connection, register):
    connection.execute("create macro pct_decode(s) as 'mine'")
    register(connection)
    sql = "select pct_decode('%41'), memory.main.pct_decode('%41'), url_param('?a=1', 'a')"
    assert one(connection, sql) == ("A", "mine", "1")


@pytest.mark.parametrize("ending", ["commit", "rollback"])
@pytest.mark.parametrize("other_goes_first", [False, True])
def test_an_open_transaction(connection, register, way, ending, other_goes_first):
    connection.execute("create table t(i int)")
    cursor = connection.cursor()
    cursor.execute("begin; insert into t values (abs(1))")
    if other_goes_first:
        register(connection)
    for _ in range(2):
        register(cursor)
        assert one(cursor, "select pct_encode(' '), count(*) from t") == ("%20", 1)
    cursor.execute(ending)
    assert one(connection, "select count(*) from t") == (ending == "commit",)
    assert register(cursor) == way
    assert one(cursor, "select pct_encode(' ')") == ("%20",)


def test_at_the_start_of_each_transaction(connection, register, way):
    for _ in range(2):
        connection.begin()
        assert register(connection) == way
        assert one(connection, "select pct_encode(' ')") == ("%20",)
        connection.rollback()


@pytest.mark.one_kernel
def test_sqlalchemy_block_after_block(register, way, tmp_path):
    pytest.importorskip("duckdb_engine")
    from sqlalchemy import create_engine, text

    config = UNSIGNED if way == "native" else {}
    engine = create_engine(f"duckdb:///{tmp_path}/a.db", connect_args={"config": config})
    for number in range(4):
        with engine.connect() as block:
            block.execute(text("create table if not exists t(s text)"))
            block.execute(text("insert into t values ('a b')"))
            register(block.connection.driver_connection)
            assert block.execute(text("select min(pct_encode(s)) from t")).scalar() == "a%20b"
            if number % 2:
                block.commit()
    with engine.connect() as block:
        assert block.execute(text("select count(*) from t")).scalar() == 2
    engine.dispose()


@pytest.mark.parametrize("entries", [2, 5000])
def test_stored_dictionaries(register, way, tmp_path, entries):
    """Some versions would run a function on every entry, and keep a half-filled result."""
    config = UNSIGNED if way == "native" else {}
    with duckdb.connect(str(tmp_path / "a.db"), config=config) as connection:
        register(connection, errors="strict")
        connection.execute(
            f"""create table t as select ['?a=%41 and long', '?a=% and longer'][n % 2 + 1] || (n % {entries}) u,
            ['a', 'the other name'][n % 2 + 1] k, n % 2 = 0 ok from range(40000) t(n); checkpoint"""
        )
        for call in ("pct_decode(u)", "url_param(u, 'a')", "url_pairs(u)[1].value"):
            sql = f"select count(*) from t where ok having bool_and({call} like '%A and long%')"
            assert one(connection, sql) == (20000,)
        sql = "select min(url_param('?a=1&the other name=%', k)) from t where ok"
        assert one(connection, sql) == ("1",)
        sql = "select count(*) from t where pct_encode(u) = url_encode(url_remove_params(u, 'b'))"
        assert one(connection, sql) == (40000,)
        if VERSION >= (1, 3):  # which brought try()
            sql = "select ok, try(pct_decode(u)) from t limit 300"
            rows = {(ok, text and text[:4]) for ok, text in connection.execute(sql).fetchall()}
            assert rows == {(False, None), (True, "?a=A")}


def test_a_file_is_left_as_it_was(register, way, tmp_path):
    path, config = str(tmp_path / "data.db"), UNSIGNED if way == "native" else {}
    with duckdb.connect(path, config=config) as connection:
        register(connection)
    with duckdb.connect(path, read_only=True, config=config) as connection:
        with pytest.raises(duckdb.CatalogException):
            one(connection, "select pct_encode('a')")
        assert register(connection) == way
        assert one(connection, "select pct_encode(' ')") == ("%20",)


def test_temporary_copies_do_not_pile_up(compiled, python, tmp_path):
    code = """
        import duckdb, urlcodec.duckdb
        connection = duckdb.connect(config={"allow_unsigned_extensions": True})
        print(urlcodec.duckdb.register(connection))
    """
    for _ in range(3):
        assert python(code, TMPDIR=str(tmp_path)) == "native\n"
    assert len(list(tmp_path.iterdir())) == (1 if os.name == "nt" else 0)


def test_where_extensions_cannot_load(register):
    connection = duckdb.connect(config={**UNSIGNED, "enable_external_access": False})
    assert register(connection) == "arrow"
    assert one(connection, "select pct_encode(' ')") == ("%20",)


@pytest.mark.parametrize("constant", ["null", "''", "'99:6:kernel99999999999999999999999:a'"])
def test_the_extension_refuses_other_constants(compiled, register, constant):
    connection = duckdb.connect(config=UNSIGNED)
    register(connection)
    with pytest.raises(duckdb.Error, match="macros"):
        one(connection, f"select urlcodec_pairs({constant}::blob, 'a')")
