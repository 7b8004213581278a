"""Telling the parts that this package has arranged from a user's own, by their ids."""

from xml.etree.ElementTree import Element

from lead_sheet.formats.xml_tree.editing import index_of, remove_children

_PREFIX = "chordsmith-"
WITH_MELODY = f"{_PREFIX}melody"  # the id of an arranged part whose first voice is the tune


def arranged_id(number: int) -> str:
    return f"{_PREFIX}part-{number}"


def is_arranged(part: Element) -> bool:
    """For a <part>, or its <score-part> in the list of parts."""
    return part.get("id", "").startswith(_PREFIX)


def is_accompaniment(part: Element) -> bool:
    return is_arranged(part) and part.get("id") != WITH_MELODY


def has_arranged_parts(score: Element) -> bool:
    return any(is_arranged(part) for part in score.findall("part"))


def had_arranged_parts(document: bytes) -> bool:
    """The same for a file of this package's writing, which need not be parsed to tell."""
    return f'<part id="{_PREFIX}'.encode() in document


def remove_arranged_parts(score: Element) -> None:
    """They stand last, and a choir's have a bracket around them."""
    remove_children(score, [part for part in score.findall("part") if is_arranged(part)])
    for part_list in score.findall("part-list"):
        entries = [entry for entry in part_list if is_arranged(entry)]
        if len(entries) > 1:
            before = part_list[: index_of(part_list, entries[0])]
            after = part_list[index_of(part_list, entries[-1]) + 1 :]
            entries += [end for end in before[-1:] + after[:1] if end.tag == "part-group"]
        remove_children(part_list, entries)
