"""Inside Spark, on all cores, against its own SQL"""

import sys

import inputs
import pytest

register = pytest.importorskip("urlcodec.spark").register
pa = pytest.importorskip("pyarrow")

JOBS = {
    "pct_encode(link)": "url_encode(link)",
    "pct_decode(link)": "url_decode(link)",
    "url_param(link, 'q')": "url_decode(regexp_extract(link, '[?&]q=([^&#]*)', 1))",
    "url_remove_params(link, 'email')": "regexp_replace(link, '([?&])email=[^&#]*&?', '$1')",
}


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local[*]").config("spark.ui.enabled", False)
        with builder.config("spark.driver.memory", "2g").getOrCreate() as session:
            register(session)
            yield session


@pytest.mark.parametrize("contender", ["urlcodec", "Spark"])
@pytest.mark.parametrize("call", JOBS)
def test_function(measure, scaled, spark, tmp_path, call, contender):
    links = inputs.rows(inputs.many(inputs.link), scaled(1_000_000))
    path = tmp_path / "links.parquet"
    layout = {"row_group_size": 50_000, "use_dictionary": False, "compression": "none"}
    pytest.importorskip("pyarrow.parquet").write_table(pa.table({"link": links}), path, **layout)
    table = spark.read.parquet(str(path))
    total = f"sum(octet_length({call if contender == 'urlcodec' else JOBS[call]}))"

    def job():
        return table.selectExpr(total).first()[0]

    assert measure(call, contender, job, per=len(links), unit="row", rounds=4)
    path.unlink()
