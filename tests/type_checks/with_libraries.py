"""What mypy and pyright must see for columns. This is never run."""

from typing import Literal, assert_type

import duckdb
import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

import urlcodec as uc
import urlcodec.duckdb


def columns(series: "pd.Series[str]", index: "pd.Index[str]", array: NDArray[np.str_]) -> None:
    assert_type(uc.encode_many(series), "pd.Series[str]")
    assert_type(uc.FORM.decode_many(index), "pd.Index[str]")
    assert_type(uc.query_params_many(series, ["a"]), pd.DataFrame)
    assert_type(uc.decode_many(pl.Series(), errors="null"), pl.Series)
    assert_type(uc.query_param_many(pl.col("u"), "a"), pl.Expr)
    assert_type(uc.query_params_many(pl.col("u"), ["a"]), pl.Expr)
    assert_type(uc.query_pairs_many(pl.Series()), pl.Series)
    assert_type(
        uc.remove_params_many(array, "a"), np.ndarray[tuple[int, ...], np.dtype[np.generic]]
    )


assert_type(urlcodec.duckdb.register(duckdb.connect(), errors="keep"), Literal["native", "arrow"])
