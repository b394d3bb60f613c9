"""Read reference tables, and judge a result against a row."""

import json
from pathlib import Path

import numpy as np

import priors

TABLES = sorted(Path(__file__).parent.glob("*.jsonl"))


def read_rows(tables=TABLES):
    rows = [json.loads(line) for table in tables for line in table.read_text("utf-8").splitlines()]
    for row in rows:
        row["params"] = {name: np.array(value, float)[()] for name, value in row["params"].items()}
    return rows


def engine_value(row):
    law = getattr(priors, row["law"])(**row["params"])
    if row["x"] is None:
        return getattr(law.moments(), row["method"])
    return getattr(law, row["method"])(row["x"])


def meets(row, got):
    return np.allclose(got, np.array(row["value"], float), row["rtol"], row["atol"], equal_nan=True)
