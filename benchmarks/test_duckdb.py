"""Inside DuckDB, on all cores, against its own SQL"""

import engines
import inputs
import pytest

register = pytest.importorskip("urlcodec.duckdb").register

FIND = "url_decode(replace(regexp_extract(s, '[?&]q=([^&#]*)', 1), '+', ' '))"
JOBS = {
    "pct_encode(s)": "url_encode(s)",
    "pct_decode(s)": "url_decode(s)",
    "url_param(s, 'q')": FIND,
}


@pytest.mark.parametrize("contender", ["urlcodec", "DuckDB"])
@pytest.mark.parametrize("call", JOBS)
@pytest.mark.parametrize("way", ["native", "arrow"])
def test_function(measure, scaled, way, call, contender):
    values = inputs.many(inputs.link if "param" in call else inputs.url)
    values = inputs.rows(inputs.encoded(values) if "decode" in call else values, scaled(1_000_000))
    connection = engines.duckdb_with(values, allow_unsigned_extensions=way == "native")
    if register(connection) != way:
        pytest.skip("needs the C extension")
    job = engines.duckdb_job(connection, call if contender == "urlcodec" else JOBS[call])
    assert measure(f"{call}, {way}", contender, job, per=len(values), unit="row", rounds=5)[0][0]
