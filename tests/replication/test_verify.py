import io

import pandas as pd
import pytest

from allornone.replication import ledger, printed
from allornone.replication.verify import departures, verify


@pytest.fixture
def rows(monkeypatch):
    """The recorded ledger, standing in for a fresh computation."""
    fresh = ledger.recorded()
    monkeypatch.setattr(ledger, "compute", lambda: fresh)
    return fresh


def test_the_recorded_ledger_is_what_the_code_computes():
    assert departures(ledger.compute(), ledger.recorded()) == []


def test_every_printed_result_has_exactly_one_row():
    results = [key for key, entry in printed.entries().items() if entry.kind == "result"]
    assert sorted(ledger.recorded().index) == sorted(results)
    assert {entry.kind for entry in printed.entries().values()} == {"result", "setting"}


def test_every_difference_is_explained():
    rows = ledger.recorded()
    assert rows.index[(rows["verdict"] == "differs") & (rows["note"].str.len() < 45)].tolist() == []


def test_known_errata_do_not_fail(rows, capsys):
    assert verify() == 0
    out = " ".join(capsys.readouterr().out.split())
    assert "printed 4.90; ours 4.689" in out
    assert f"All {len(rows)} rows match" in out


def test_csv_has_every_row_and_nothing_else(rows, capsys):
    assert verify(csv=True) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype=str, keep_default_na=False)
    assert list(table) == ["paper", "where", "quantity", "printed", "ours", "verdict", "note"]
    assert table.to_numpy().tolist() == rows[list(table)].to_numpy().tolist()


@pytest.mark.parametrize("csv", [False, True])
@pytest.mark.parametrize("change", ["ours", "verdict", "missing"])
def test_a_departure_fails_and_is_named(rows, capsys, monkeypatch, change, csv):
    key = rows.index[40]
    if change == "missing":
        monkeypatch.setattr(ledger, "compute", lambda: rows.drop(key))
    else:
        rows.loc[key, change] = "not checkable" if rows.loc[key, change] == "differs" else "differs"
    assert verify(csv=csv) == 1
    assert key in capsys.readouterr().err
