"""That the benchmarks run. Nothing here depends on how long anything takes."""

import json
import sys

import httpx
import pytest

from benchmarks import __main__ as program
from benchmarks import features, installs, stock, targets
from benchmarks.running import running_app
from chordsmith.cli.main import main as chordsmith_main
from docs.rendering.speed import runs_text


def test_each_job_has_an_alternative_that_does_it(tmp_path):
    jobs = targets.Targets(tmp_path, rounds=1)
    rows = [*jobs.warm_calls(), *jobs.generating()]
    assert len(rows) == 4 and all(row.ratio > 0 for row in rows)
    assert len(stock.suggest(jobs.pipes["suggest"], "Dm7 G7")) == 5
    assert len(stock.complexity(jobs.pipes["complexity"], "Dm7 G7 C")) == 3


@pytest.mark.filterwarnings("ignore::lead_sheet.remarks.Remark")
def test_every_feature_is_reached_through_each_interface(tmp_path):
    not_in_the_app = []
    with (
        running_app() as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as app,
    ):
        for feature in features.features(8, 0, tmp_path):
            feature.call()
            assert chordsmith_main([str(word) for word in feature.arguments]) == 0
            if feature.request:
                features.ask(app, feature.request)
            else:
                not_in_the_app.append(feature.name)
    assert not_in_the_app == ["fill a gap", "complexity", "plot"]


def test_a_packages_size_is_that_of_the_files_that_it_installed(tmp_path):
    for name, size in (("small", 1000), ("large", 3_000_000)):
        about = tmp_path / f"{name}-1.dist-info"
        about.mkdir()
        (about / "METADATA").write_text(f"Name: {name}\n")
        (about / "RECORD").write_text(f"{name}.py,,\n")
        (tmp_path / f"{name}.py").write_bytes(bytes(size))
    assert list(installs.package_sizes(tmp_path).items()) == [("large", 3), ("small", 0.001)]


def test_a_part_that_fails_loses_no_other_and_the_page_tells_the_runs_apart(tmp_path, monkeypatch):
    path = tmp_path / "speed.json"
    earlier = {"run": {"started": "2000-01-01", "hardware": "an abacus"}}
    path.write_text(json.dumps({"parts": {"page": earlier}}))
    assert runs_text({"page": earlier}) == "These figures are from one run on an abacus."
    monkeypatch.setattr(installs, "measure", lambda trial: 1 / 0)
    monkeypatch.setattr(features, "measure", lambda trial: {"scaling": {}})
    words = ["--only", "installs", "features", "--update", "-o", str(path)]
    monkeypatch.setattr(sys, "argv", ["benchmarks", *words])
    assert program.main() == 1
    results = json.loads(path.read_text())["parts"]
    assert list(results) == ["page", "features"] and results["page"] == earlier
    assert "2 runs" in runs_text(results) and "`page` on an abacus" in runs_text(results)
