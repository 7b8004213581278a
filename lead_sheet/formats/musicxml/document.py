"""A MusicXML document, parsed and arranged by part."""

import re
from xml.etree.ElementTree import Element, SubElement

from lead_sheet.errors import InputError
from lead_sheet.formats.xml_tree.parsing import Document, parse_xml

_DOCTYPE_NAMES = re.compile(r"<!DOCTYPE[^>\[]*")


def parse_document(data: bytes) -> Document:
    """The score, arranged by part, with what stands around it in its file."""
    document = parse_xml(data)
    if document.root.tag == "score-timewise":
        _arrange_by_part(document.root)
        document.prolog = _DOCTYPE_NAMES.sub(_named_partwise, document.prolog)
    if document.root.tag != "score-partwise":
        raise InputError(f"not a MusicXML score: its root element is <{document.root.tag}>")
    return document


def parse_score(data: bytes) -> Element:
    """The score's root element, arranged by part."""
    return parse_document(data).root


def _named_partwise(doctype: re.Match[str]) -> str:
    return doctype[0].replace("timewise", "partwise").replace("Timewise", "Partwise")


def _arrange_by_part(score: Element) -> None:
    """Turn a score whose measures hold parts into one whose parts hold measures."""
    parts: dict[str, Element] = {}
    for measure in score.findall("measure"):
        for content in measure.findall("part"):
            name = content.get("id", "")
            if name not in parts:
                parts[name] = SubElement(score, "part", id=name)
            own_measure = SubElement(parts[name], "measure", measure.attrib)
            own_measure.extend(content)
    score[:] = [child for child in score if child.tag != "measure"]
    score.tag = "score-partwise"
