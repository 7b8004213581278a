"""A tune in the order in which it is played, with its repeats, jumps and parts written out."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from lead_sheet.errors import InputError
from lead_sheet.limits import MAX_NOTES, check_limit
from lead_sheet.music import AnyMusic, Bar, Change, Music, Note
from lead_sheet.part_order import bars_by_turn
from lead_sheet.repeats import check_played_bars, order_by_signs
from lead_sheet.times import ZERO, plus


class _Piece(NamedTuple):
    """What lies in one bar of a note."""

    note: Note
    is_tied_over: bool  # from the bar before


def played_order(bars: Sequence[Bar]) -> list[int]:
    """The indices of the bars as they are played once through.

    A stated order of parts takes the place of any D.C. or D.S. Each part keeps its repeats.
    """
    parts = bars_by_turn(bars)
    if not parts:
        return order_by_signs(bars)
    order: list[int] = []
    for indices in parts:
        part = [replace(bars[index], jump=None) for index in indices]
        order += [indices[place] for place in order_by_signs(part)]
        check_played_bars(len(order))
    return order


def neighbours(bars: Sequence[Bar]) -> Iterator[tuple[Bar | None, Bar, Bar | None]]:
    """Each bar between the ones that are written before and after it."""
    return zip([None, *bars], bars, [*bars[1:], None], strict=False)


def _pieces_by_bar(sheet: Music) -> list[list[_Piece]]:
    pieces: list[list[_Piece]] = [[] for _ in sheet.bars]
    for note in sheet.notes:
        first = sheet.bar_at(note.start)
        bar = sheet.bars[first]
        if not note.ties and bar.start <= note.start < note.end <= bar.end:  # it needs no cut
            pieces[first].append(_Piece(note, is_tied_over=False))
            continue
        for index in range(first, len(sheet.bars)):
            bar = sheet.bars[index]
            if bar.start >= note.end:
                break
            start = max(note.start, bar.start)
            end = min(note.end, bar.end)
            ties = tuple(tie for tie in note.ties if start < tie < end)
            piece = replace(note, start=start, length=end - start, ties=ties)
            pieces[index].append(_Piece(piece, is_tied_over=start > note.start))
    return pieces


def _add_piece(notes: list[Note], piece: _Piece, shift: Fraction, verse: int) -> None:
    """Append it `shift` later, or tie it to the last note if that leads into it.

    It is sung to the `verse` of that index, or to the first if it has fewer.
    """
    note = piece.note
    start = plus(note.start, shift)
    ties = tuple(tie + shift for tie in note.ties)
    if piece.is_tied_over and notes and (notes[-1].end, notes[-1].pitch) == (start, note.pitch):
        last = notes[-1]
        notes[-1] = replace(last, length=last.length + note.length, ties=(*last.ties, start, *ties))
        return
    lyrics = (note.lyrics[verse],) if verse < len(note.lyrics) else note.lyrics[:1]
    if shift or lyrics != note.lyrics:
        note = replace(note, start=start, ties=ties, lyrics=lyrics)
    notes.append(note)


def _opens_on_held_chord(sheet: Music, bar: Bar, changes: list[Change]) -> bool:
    """Whether the chord at the start of the bar is one that is written before it."""
    if changes and changes[0].start == bar.start:
        return False
    return bool(sheet.chords) and sheet.chords[0].start < bar.start


def _remarks_on_unplayed(sheet: Music, order: Sequence[int]) -> tuple[str, ...]:
    unplayed = set(range(len(sheet.bars))) - set(order)
    if not unplayed:
        return ()
    first = sheet.bar_number(min(unplayed))
    return (f"its signs never lead to {len(unplayed)} written bar(s), from bar {first}",)


def written_out(sheet: AnyMusic, order: Sequence[int]) -> AnyMusic:
    """The sheet's bars one after another, with no signs left. `order` holds their indices."""
    if sheet.bars and not order:
        raise InputError("its endings never lead to any bar; the first ending is missing")
    pieces = _pieces_by_bar(sheet)
    changes = [in_bar for _, in_bar in sheet.by_bar()]
    bars: list[Bar] = []
    notes: list[Note] = []
    chords: list[Change] = []
    visits = [0] * len(sheet.bars)  # each visit to a bar sings its next verse
    for before, index in pairwise([-1, *order]):
        bar = sheet.bars[index]
        now = bars[-1].end if bars else ZERO
        shift = now - bar.start
        bars.append(Bar(now, bar.length, bar.metre, bar.section, sharps=bar.sharps, key=bar.key))

        # After a leap, a chord that was only held is stated. An ending holds what was played.
        leaps = index != before + 1 and not bar.endings
        if leaps and chords and _opens_on_held_chord(sheet, bar, changes[index]):
            held = sheet.chords[bisect_left(sheet.chords, bar.start, key=attrgetter("start")) - 1]
            if held.chord != chords[-1].chord:
                chords.append(replace(held, start=now))
        chords += [replace(change, start=change.start + shift) for change in changes[index]]

        for piece in pieces[index]:
            _add_piece(notes, piece, shift, verse=visits[index])
        visits[index] += 1
        check_limit(len(notes) + len(chords), 2 * MAX_NOTES, "notes and chords")
    remarks = (*sheet.remarks, *_remarks_on_unplayed(sheet, order))
    return replace(
        sheet, bars=tuple(bars), notes=tuple(notes), chords=tuple(chords), remarks=remarks
    )


def unroll(sheet: AnyMusic) -> AnyMusic:
    """The sheet written out in played order, with no repeat signs left."""
    return written_out(sheet, played_order(sheet.bars))
