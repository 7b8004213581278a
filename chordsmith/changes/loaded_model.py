"""A loaded chord language model, which speaks in sheets and chords."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np

from chord_tokenizer.places import PLACES
from chord_tokenizer.progression import (
    BAR,
    BASSES,
    KEYS,
    METRES,
    START,
    composer_word,
    key_word,
    style_word,
)
from chord_tokenizer.views import ENCODERS, ChordWords, Encoding
from chord_tokenizer.vocabulary import ROOTS, ChordVocabulary
from chordsmith.changes.perception import load_weights
from chordsmith.runtime.checkpoint import CHORD_MODEL, Checkpoint, ModelName, loaded
from lead_sheet.errors import InputError
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.titles import title_key
from modeling.arrays import Floats, Integers
from modeling.chord_table import chord_table
from modeling.language import LanguageModel

# Few training texts reach a model's last positions, and it is unsure of itself there.
_USED_SHARE_OF_CONTEXT = 0.75


class ChordModel:
    """Its ids start with its chords, so a chord's id is also its number in `vocabulary`."""

    def __init__(self, folder: Path) -> None:
        checkpoint = Checkpoint.open(folder, CHORD_MODEL)
        about = checkpoint.config["chordsmith"]
        self.styles: list[str] = about["styles"]
        self.composers: list[str] = about["composers"]
        # What `reference_quantiles` found for standards, with bars ("timed") and without ("bare").
        self.standards: dict[str, dict[str, list[float]]] = about.get("standards", {})
        # The weight of short-term memory in the surprise of a bare list.
        self.memory: float = about.get("memory", 0)
        self.perception = load_weights(folder)
        self.vocabulary = ChordVocabulary.from_tokens(checkpoint.tokens)
        self.size = len(self.vocabulary)  # the ids below this are chords
        self.encoder = ENCODERS[about["view"]](self.vocabulary)
        self.ids = {word: index for index, word in enumerate(checkpoint.tokens)}
        self.basses = [self.ids[word] for word in BASSES if word in self.ids]  # by pitch class
        self.knows_keys = KEYS[0] in self.ids
        self._places = frozenset(self.ids[word] for word in PLACES if word in self.ids)
        self.knows_places = bool(self._places)
        self.forward = checkpoint.forward
        self.context = int(checkpoint.config["n_positions"] * _USED_SHARE_OF_CONTEXT)

    def reader(self) -> LanguageModel:
        """A fresh one for each job, since it remembers what it has read."""
        metres = frozenset(self.ids[word] for word in METRES if word in self.ids)
        return LanguageModel(self.forward, self.context, self._can_resume, metres)

    def _can_resume(self, body: Sequence[int], index: int) -> bool:
        """A long chart is picked up at the start of a bar, and a bare list at any chord."""
        is_bare_list = body[0] < self.size  # a chart opens with its metre
        if is_bare_list:
            return body[index] < self.size
        return self.opens_bar(body, index)

    def opens_bar(self, body: Sequence[int], index: int) -> bool:
        """Whether a bar of a chart begins at this index: after a bar line, or with a place word."""
        return body[index - 1] == self.ids[BAR] or body[index] in self._places

    def _composer(self, name: str) -> str:
        """The one known composer whose name holds `name`."""
        found = [known for known in self.composers if title_key(name) in title_key(known)]
        if len(found) == 1:
            return found[0]
        near = found or get_close_matches(name, self.composers) or self.composers
        raise InputError(f"unknown composer {name!r}; try {', '.join(near) or 'another model'}")

    def header(
        self, style: str | None = None, composer: str | None = None, key: Key | None = None
    ) -> list[int]:
        """The ids that open a text. A model that has no words for keys is not told the key."""
        words = [START]
        if style is not None:
            if style.lower() not in self.styles:
                known = ", ".join(self.styles) or "none"
                raise InputError(f"unknown style {style!r}; this model knows {known}")
            words.append(style_word(style.lower()))
        if composer is not None:
            words.append(composer_word(self._composer(composer)))
        if key and self.knows_keys:
            words.append(key_word(key))
        return [self.ids[word] for word in words]

    def encode(self, sheet: LeadSheet) -> tuple[list[int], Encoding]:
        """The body of the sheet's text as ids, and as words."""
        encoding = self.encoder.encode(sheet)
        return [self.ids[word] for word in encoding.words], encoding

    def chord(self, number: int, bass: int | None = None) -> Chord:
        """The chord with this id, over the bass with this pitch class."""
        chord = self.vocabulary.chords[number]
        if bass is None:
            return chord
        return Chord(chord.root, chord.quality, ROOTS[bass])

    def root_of(self, number: int) -> int:
        """The pitch class of the root of the chord with this id."""
        return self.vocabulary.chords[number].root.pitch_class

    @cached_property
    def tones(self) -> Floats:
        """(chords, 12): 1 for each pitch class of each chord."""
        table = chord_table([(0, *shape.tones) for shape in self.vocabulary.shapes])
        return table.tones.astype(float, order="F")  # sums run over the chords

    def chord_shares(self, distribution: Floats) -> Floats:
        """Probabilities given that a chord comes next, rather than a bar line or the end."""
        chords = distribution[..., : self.size]
        return np.asarray(chords / chords.sum(-1, keepdims=True))

    def _bass_shares(
        self, reader: LanguageModel, header: list[int], body: list[int], numbers: Integers
    ) -> Floats:
        """(numbers, 12): for each of these next chords, the probability of each bass."""
        roots = [self.root_of(number) for number in numbers]
        on_root = np.eye(12)[roots]
        if not self.basses:
            return on_root
        bodies = [[*body, number] for number in numbers.tolist()]
        slashes = reader.next(header, bodies)[:, self.basses]
        no_slash = 1 - slashes.sum(1, keepdims=True)
        return np.asarray(slashes + on_root * no_slash)

    def _rule_out(self, table: Floats, numbers: Integers, words: ChordWords) -> None:
        """Share one chord's probability among the others in a table of chords by basses."""
        chord_word, *bass_words = words
        number = self.ids[chord_word]
        if number not in numbers:
            return
        row = numbers.tolist().index(number)
        bass = BASSES.index(bass_words[0]) if bass_words else self.root_of(number)
        table /= 1 - table[row, bass]
        table[row, bass] = 0

    def next_chords(
        self, header: list[int], body: list[int], count: int, unlike: ChordWords = ()
    ) -> list[tuple[Chord, float]]:
        """The `count` likeliest chords to follow, over any bass, with their probabilities.

        The chord whose words are `unlike` is known not to come.
        """
        reader = self.reader()
        shares = self.chord_shares(reader.next(header, [body])[0])
        numbers = np.argsort(-shares)[:count]
        table = self._bass_shares(reader, header, body, numbers) * shares[numbers, None]
        if unlike:
            self._rule_out(table, numbers, unlike)
        likeliest = np.argsort(-table, axis=None, kind="stable")[:count]
        found = []
        for row, bass in zip(*np.unravel_index(likeliest, table.shape), strict=True):
            if table[row, bass]:
                found.append((self.chord(numbers[row], int(bass)), float(table[row, bass])))
        return found


def load_chord_model(model: ModelName = "chords") -> ChordModel:
    return loaded(ChordModel, model)
