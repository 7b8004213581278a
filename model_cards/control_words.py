"""The part of a chord model's card that explains the words of its prompts."""

from collections.abc import Iterable

from chord_tokenizer.places import OPENING
from chord_tokenizer.progression import METRES, SECTIONS, composer_word, style_word
from chordsmith.runtime.checkpoint import Checkpoint
from evaluate_suite.reporting.report import table
from model_cards.templates import filled

_EXAMPLE_STYLE = "swing"
_PLACES_MEAN = (
    "Optional, in place of the bar line before a bar: where that bar lies in its section. "
    "`<bar:opening>` begins a chorus that soon reaches the tonic chord, and `<bar:2>` is a second "
    "bar. The last four bars count down to 1, as the section comes to a `cadence` on the tonic, "
    "leads `back` to the first section, or leads `on` to another. The model reads these words but "
    "writes plain bar lines."
)


def _quoted(words: Iterable[str]) -> str:
    return " ".join(f"`{word}`" for word in words)


def control_words(checkpoint: Checkpoint, model: str) -> str:
    """For a model of whole charts. `model` is the Hub id or folder that the example loads."""
    about = checkpoint.config["chordsmith"]
    styles = [style_word(style) for style in about["styles"]]
    composers = [composer_word(composer) for composer in about["composers"]]
    rows = [
        (_quoted(styles), "the style"),
        (_quoted(composers), "the composer whose habits to follow"),
        ("`<key:Eb>` `<key:F#m>`", "the key, on C Db D Eb E F F# G Ab A Bb or B; `m` is minor"),
        (_quoted(METRES), "the metre. Without one, the text is a list of chords with no bars."),
        (_quoted(SECTIONS), "the start of a section"),
        ("`|`", "the end of a bar, whose chords share it evenly"),
        ("`.`", "the chord goes on: in `C . . G7`, C has three beats"),
        ("`/E`", "the bass note of the chord before it, as in `C/E`"),
        ("`N.C.`", "no chord"),
    ]
    if OPENING in checkpoint.tokens:
        places = [OPENING, "<bar:2>", "<cadence:4>", "<back:4>", "<on:4>"]
        rows.append((_quoted(places), _PLACES_MEAN))
    style = f"{style_word(_EXAMPLE_STYLE)} " if _EXAMPLE_STYLE in about["styles"] else ""
    fields = {
        "words": table(["words", "meaning"], [row for row in rows if row[0]]),
        "model": model,
        "prompt": f"{style}<key:F> 4/4 [A] Fmaj7 | Gm7 C7 |",
    }
    return filled("control-words.md", fields)
