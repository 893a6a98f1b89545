"""Dask, for real."""

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_dask(uc, scheduler):
    import dask.dataframe as dd
    import pandas as pd

    urls = dd.from_pandas(pd.Series(["a b", "é"] * 50, name="url"), npartitions=2)
    result = urls.map_partitions(uc.FORM.encode_many, meta=urls).compute(scheduler=scheduler)
    assert result.tolist() == ["a+b", "%C3%A9"] * 50
    with pytest.raises(TypeError, match="map_partitions"):
        uc.encode_many(urls)
