"""The tables of the page on speed."""

from collections import defaultdict

from docs.rendering.figures import Results
from evaluate_suite.reporting.report import table

_LONGEST_IN_MILLISECONDS = 0.9995  # seconds; a longer time would be rounded to 1000 ms


def _amount(value: float, unit: str) -> str:
    if unit != "s":
        return f"{value:,.0f} {unit}"
    if value < _LONGEST_IN_MILLISECONDS:
        return f"{value * 1000:.3g} ms"
    return f"{value:.3g} s"


def _verdict(target: float | None, is_met: bool) -> str:
    if not target:
        return ""
    return f"{target:g}, {'met' if is_met else 'missed'}"


def runs_text(speed: Results) -> str:
    """Which figures were measured together, and on what."""
    parts: dict[tuple[str, str], list[str]] = {}
    for name, figures in speed.items():
        run = figures["run"]
        parts.setdefault((run["started"], run["hardware"]), []).append(f"`{name}`")
    if len(parts) == 1:
        ((_, hardware),) = parts
        return f"These figures are from one run on {hardware}."
    runs = [f"{', '.join(names)} on {hardware}" for (_, hardware), names in parts.items()]
    opening = (
        f"These figures are from {len(runs)} runs, and both sides of a ratio are from the same."
    )
    return " ".join([opening, *(f"One measured {run}." for run in runs)])


def _ratios_table(speed: Results, *parts: str) -> str:
    rows = []
    for job in (job for part in parts if part in speed for job in speed[part]["rows"]):
        ours = _amount(job["ours"], job["unit"])
        theirs = _amount(job["theirs"], job["unit"])
        verdict = _verdict(job["target"], job["ratio"] >= (job["target"] or 0))
        rows.append([job["job"], job["alternative"], ours, theirs, f"{job['ratio']:.2f}", verdict])
    return table(["job", "alternative", "chordsmith", "the alternative", "ratio", "target"], rows)


def _visits_table(space: Results) -> str:
    rows = []
    for name, visit in space["visits"].items():
        times = [_amount(visit[moment], "s") for moment in ("example", "answer")]
        rows.append([name, *times, f"{visit['megabytes']:.1f} MB"])
    return table(["visit", "the example shows", "the first answer shows", "downloaded"], rows)


def _changes_table(space: Results) -> str:
    rows = []
    for control, seconds in space["changes"].items():
        local = space["local changes"][control]
        times = [_amount(seconds, "s"), _amount(local, "s")]
        verdict = _verdict(space["target"], seconds / local <= space["target"])
        rows.append([control, *times, f"{seconds / local:.2f}", verdict])
    return table(["control", "on the Space", "locally", "times as long", "at most"], rows)


def _features_table(features: Results) -> str:
    rows = []
    for name, by_interface in features.items():
        row = [name]
        for by_size in by_interface.values():
            row.append(" / ".join(f"{1000 * seconds:,.0f}" for seconds in by_size))
        rows.append(row)
    return table(["feature", "API", "command", "app"], rows)


def _features_fields(features: Results) -> dict[str, str]:
    short, long = features["scaling"].values()
    return {
        "features": _features_table(features["features"]),
        "scaling": f"{_amount(long, 's')}, {long / short:.1f} times",
    }


def _installs_fields(installs: Results) -> dict[str, str]:
    sizes = [f"{name} ({_amount(size, 'MB')})" for name, size in installs["largest"].items()]
    return {"largest": ", ".join(sizes)}


def _space_fields(space: Results) -> dict[str, str]:
    return {
        "space_size": _amount(space["megabytes"], "MB"),
        "visits": _visits_table(space),
        "changes": _changes_table(space),
    }


def fields(results: Results) -> dict[str, str]:
    """A part of the benchmark that was not run leaves a gap that says so."""
    speed = results["speed"].get("parts", {})
    texts: dict[str, str] = defaultdict(lambda: "(not measured)")
    texts["runs"] = runs_text(speed)
    texts["alternatives"] = _ratios_table(speed, "targets", "training")
    texts["release"] = _ratios_table(speed, "release", "installs", "page")
    if "features" in speed:
        texts.update(_features_fields(speed["features"]))
    if "installs" in speed:
        texts.update(_installs_fields(speed["installs"]))
    if "space" in speed:
        texts.update(_space_fields(speed["space"]))
    return texts
