import json
from urllib.parse import quote

import pytest

from datasets_scripts.__main__ import main
from datasets_scripts.build import build
from datasets_scripts.screens.runs import MelodyScreen, WideMelodyScreen
from datasets_scripts.screens.titles import TitleScreen
from datasets_scripts.screens.training import screened_charts, training_melodies
from datasets_scripts.split import split_of
from datasets_scripts.store import load_report, load_rows, load_sheets
from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.write import write_mxl
from lead_sheet.formats.reading import read
from model_cards.hub.planning import plan
from tests.corpus import tune

TRAIN, TEST = "Anniversary Waltz", "Oh Johnny, oh Johnny, Oh!"
MISSPELT = "Oh Johny, oh Johnny, Oh"


def scores(folder, seeds):
    """A folder with a score under each file name."""
    folder.mkdir(parents=True)
    for name, seed in seeds.items():
        (folder / name).write_bytes(write_mxl(read(tune("The title inside", seed))))
    return folder


def titles(sheets):
    return [sheet.title for sheet in sheets]


@pytest.fixture
def data(tmp_path):
    """OpenEWLD's training tune is a test tune of Wikifonia, which is built after it."""
    assert split_of(MISSPELT) == "train"
    build("openewld", tmp_path / "data", scores(tmp_path / "ewld", {f"{TRAIN}.mxl": 1}))
    files = {
        f"Olman - {TEST}.mxl": 1,
        f"Trad - {TRAIN} - Slow.mxl.1": 2,
        "Trad - Bells of St Marys.mxl": 1,
        f"Olman - {MISSPELT}.mxl": 3,
    }
    build("wikifonia", tmp_path / "data", scores(tmp_path / "wikifonia", files))
    return tmp_path / "data"


def test_wikifonia_is_titled_by_its_file_names_and_screened_against_itself(data):
    (sheet,) = load_sheets(data, "wikifonia", "train")
    assert (sheet.title, sheet.composer, sheet.style) == (f"{TRAIN} - Slow", "Trad", "")
    report = load_report(data, "wikifonia")
    assert report["tunes"] == {"train": 1, "validation": 0, "test": 1}
    assert report["removed"] == [
        {"title": MISSPELT, "repeats": TEST},
        {"title": "Bells of St Marys", "repeats": TEST},
    ]


def test_openewld_keeps_the_papers_split_but_other_training_is_screened(data):
    assert titles(load_sheets(data, "openewld", "train")) == [TRAIN]
    assert training_melodies(data, "openewld") == []
    assert titles(training_melodies(data, "wikifonia")) == [f"{TRAIN} - Slow"]


def test_the_public_domain_hymns_reserve_no_rights_and_are_screened_too(data, tmp_path):
    notices = {
        "Morning": "public domain.",
        "Evening": "Words and Music, public domain. Setting: Copyright 2009 A. Singer.",
        MISSPELT: "public domain.",
    }
    for number, (title, notice) in enumerate(notices.items()):
        assert split_of(title) == "train"
        header = ["X: 1", f"T: {title}", f"C: copyright: {notice}", "M: 4/4", "L: 1/4", "K: C"]
        voices = ["[V: S] e d c2 |]", "[V: A] G4 |]", "[V: T] C B, E2 |]", "[V: B] C, G, C,2 |]"]
        path = tmp_path / f"hymnal/Complete/Hymns/Hymn-{number}.abc"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([*header, *voices, ""]))
    build("open-hymnal", data, tmp_path / "hymnal", screen_later=True)
    assert titles(training_melodies(data, "open-hymnal")) == ["Morning", "Evening"]
    assert titles(training_melodies(data, "open-hymnal/public-domain")) == ["Morning"]
    with pytest.raises(InputError, match="wikifonia has no part 'public-domain'"):
        training_melodies(data, "wikifonia/public-domain")


def test_own_tunes_elsewhere_are_screened_against_the_references(data, tmp_path):
    (tmp_path / "mine").mkdir()
    for title, seed in ((TRAIN, 1), ("Bells of St Marys", 4)):
        (tmp_path / f"mine/{seed}.abc").write_text(tune(title, seed))
    build("folder", tmp_path / "run", tmp_path / "mine")
    assert len(training_melodies(tmp_path / "run", "folder")) == 2
    assert titles(training_melodies(tmp_path / "run", "folder", data)) == ["Bells of St Marys"]


def test_a_rated_song_is_kept_out_of_training(data, tmp_path):
    header = "stimulus_label,chord_id,title,midi,surprisal_rating_mean,information_content"
    (tmp_path / "pop-behav.csv").write_text(f"{header}\na,1,Band: {TRAIN} - Slow,60 64 67,1,1\n")
    build("harmonic-surprise", data, tmp_path / "pop-behav.csv")
    assert training_melodies(data, "wikifonia") == []


def test_a_chart_under_a_misspelt_held_out_title_is_kept_out_but_not_from_jazz_1460(data):
    charts = [read(f"{title}\nC | F | G | C") for title in (TRAIN, MISSPELT)]
    assert titles(screened_charts(data, "folder", charts, None)) == [TRAIN]
    assert titles(screened_charts(data, "ireal/jazz1460", charts, None)) == [TRAIN, MISSPELT]


@pytest.mark.parametrize(
    ("held_out", "title", "is_near"),
    [
        ("Makin' Whoopee", "Making Whoopee", True),
        ("Ev'ry Little Star", "Every Little Star", True),
        ("Always On My Mind", "You Are Always On My Mind", True),
        ("Man I Love, The", "The Man I Love", True),
        ("Lover", "Loner", False),
        ("Blue Moon", "Blue Moon Of Kentucky", False),
        ("Autumn In New York", "Autumn In Rome", False),
    ],
)
def test_near_spellings_of_a_title(held_out, title, is_near):
    assert TitleScreen([held_out]).near(title) == (held_out if is_near else None)


def test_one_scale_in_common_with_a_tiny_tune_is_not_a_repeat():
    tiny = read("X:1\nT:Scale\nL:1/4\nK:C\nCDEF|GABc|de|]\n")
    other = read("X:1\nT:Other\nL:1/4\nK:C\nGEGE|CDEF|GABc|dBGD|C4|]\n")
    assert MelodyScreen([tiny]).repeated_by(other) == "Scale"
    assert WideMelodyScreen([tiny]).repeated_by(other) is None


def test_a_dataset_whose_report_does_not_name_its_corpus_still_opens(data):
    report = load_report(data, "wikifonia")
    del report["corpus"]
    (data / "wikifonia/report.json").write_text(json.dumps(report))
    assert titles(training_melodies(data, "wikifonia")) == [f"{TRAIN} - Slow"]


def test_wikifonia_is_not_republished_under_any_name(data, capsys):
    assert list(plan("ann", ["datasets"], data, [])) == []
    assert "wikifonia, which is never republished" in capsys.readouterr().out
    (data / "wikifonia").rename(data / "mine")
    with pytest.raises(InputError, match="may not be republished"):
        list(plan("ann", ["datasets"], data, ["mine"]))


def test_jazz_pairs_are_made_from_the_built_corpora(tmp_path):
    data = tmp_path / "data"
    build("openewld", data, scores(tmp_path / "ewld", {f"{TRAIN}.mxl": 1}))
    music = '"C"ceg2|"Am"Ace2|"Dm"dfa2|"G"GBd2|' * 4
    (tmp_path / "songs").mkdir()
    score = write_mxl(read(f"X:1\nM:4/4\nL:1/4\nK:C\n{music}\n"))
    (tmp_path / f"songs/Trad - {TRAIN}.mxl").write_bytes(score)
    build("wikifonia", data, tmp_path / "songs")
    link = quote(f"{TRAIN}=Doe Jane=Ballad=F=n=[T44F^7   |D-7   |G-7   |C9   Z")
    (tmp_path / "jazz1460.txt").write_text(f"irealbook://{link}")
    build("ireal", data, tmp_path / "jazz1460.txt")
    (tmp_path / "Other.txt").write_text("Title = Bells of St Marys\n C | F | G7 | C |")
    build("jazz-chord-progressions", data, tmp_path / "Other.txt")

    assert main(["jazz-pairs", "--data", str(data)]) == 0
    (row,) = load_rows(data, "jazz-pairs", "train")
    assert (row["title"], row["style"], row["chart"]) == (TRAIN, "jazz", "ireal/jazz1460")
    assert [chord["symbol"] for chord in row["chords"]] == ["Cmaj7", "Am7", "Dm7", "G9"] * 4
    assert [chord["symbol"] for chord in row["plain_chords"]] == ["C", "Am", "Dm", "G"] * 4
    with pytest.raises(InputError, match="may not be republished"):
        list(plan("ann", ["datasets"], data, ["jazz-pairs"]))
