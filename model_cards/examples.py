"""A card's examples: what the staged model answers through its pipeline, and how that sounds."""

from fractions import Fraction
from pathlib import Path

from transformers import Pipeline, pipeline, set_seed

from chord_tokenizer.views import ENCODERS
from chordsmith import InputError, LeadSheet, read, write
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint
from lead_sheet.sheet import Change
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.tonality import spelled
from model_cards.usage import Example

Answer = tuple[str, LeadSheet | None]  # the model's text, and the music if that can be read

_SEED = 0
_TEMPO = 132
_BEATS_A_BAR = 4
_NEW_CHORDS, _NEW_BEATS = 10, 28  # the tokens that a chord model adds to a prompt
_MELODIES = {
    "Twinkle, Twinkle": "4/4 C4 C4 G4 G4 | A4 A4 G4:2 | F4 F4 E4 E4 | D4 D4 C4:2",
    "A waltz": "3/4 A4 | C5:2 D5 | E5:1.5 F5:0.5 E5 | D5:2 B4 | G#4:2 B4 | A4:3",
}
_PROMPTS = {"II-V": "Dm7 G7", "Minor II-V": "Bø7 E7"}
_PROMPTS_BY_BEAT = {"II-V": "Dm7 Dm7 G7 G7", "Minor II-V": "Bø7 Bø7 E7 E7"}


def _harmonized(pipe: Pipeline, melody: str) -> Answer:
    answer = pipe(melody)
    changes = [
        Change(Fraction(chord["start"]), Chord.parse(chord["symbol"])) for chord in answer["chords"]
    ]
    return answer["chart"], read(melody).with_chords(changes)


def _with_bar_lines(beats: str) -> str:
    words = beats.split()
    starts = range(0, len(words), _BEATS_A_BAR)
    return " | ".join(" ".join(words[start : start + _BEATS_A_BAR]) for start in starts)


def _continued(pipe: Pipeline, prompt: str, by_beat: bool) -> Answer:
    """`by_beat` is for a model that writes one chord for each beat."""
    set_seed(_SEED)
    length = _NEW_BEATS if by_beat else _NEW_CHORDS
    text = pipe(prompt, max_new_tokens=length)[0]["generated_text"]
    chart = _with_bar_lines(text) if by_beat else text
    try:
        return text, spelled(read(chart, wanted="chords"))
    except InputError:  # a model that has barely trained may write no chart
        return text, None


def make_examples(folder: Path) -> list[Example]:
    """The examples of the model in `folder`. Their audio is written into that folder."""
    config = Checkpoint.open(folder).config
    if config["model_type"] == HARMONIZER:
        texts = _MELODIES
        pipe = pipeline(model=str(folder), trust_remote_code=True)
        answers = [_harmonized(pipe, melody) for melody in texts.values()]
    else:
        by_beat = ENCODERS[config["chordsmith"]["view"]].counts_beats
        texts = _PROMPTS_BY_BEAT if by_beat else _PROMPTS
        pipe = pipeline("text-generation", str(folder))
        answers = [_continued(pipe, prompt, by_beat) for prompt in texts.values()]
    examples: list[Example] = []
    for title, (written, sheet) in zip(texts, answers, strict=True):
        sound = None
        if sheet:
            sound = f"examples/{len(examples) + 1}.wav"
            write(sheet, folder / sound, accompaniment="block", tempo=_TEMPO)
        examples.append(Example(title, texts[title], written, sound))
    return examples
