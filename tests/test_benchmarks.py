"""That the benchmarks run. Nothing here depends on how long anything takes."""

from benchmarks import features, stock
from benchmarks.targets import Targets
from benchmarks.timing import Cost


def test_each_job_has_an_alternative_that_does_it(tmp_path):
    targets = Targets(tmp_path, rounds=1)
    rows = [*targets.warm_calls(), *targets.generating()]
    assert len(rows) == 4 and all(row.ratio > 0 for row in rows)
    assert len(stock.suggest(targets.pipes["suggest"], "Dm7 G7")) == 5
    assert len(stock.complexity(targets.pipes["complexity"], "Dm7 G7 C")) == 3


def test_every_feature_is_reached_through_the_api(tmp_path, monkeypatch):
    monkeypatch.setattr(features, "SIZES", (4,))
    monkeypatch.setattr(features, "processes", lambda *_, **__: [Cost(0, 0)])
    monkeypatch.setattr("benchmarks.timing.sleep", lambda _: None)
    table = features.features(tmp_path, rounds=1)
    assert all(row["API"] for row in table.values())
