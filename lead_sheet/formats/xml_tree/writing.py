"""Elements as text.

ElementTree's own writer takes three times as long, lets through the characters that XML forbids,
and would put a space into each empty element of a user's score.
"""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Comment, Element

from lead_sheet.formats.xml_tree.parsing import Document

_DECLARATION = "<?xml version='1.0' encoding='UTF-8'?>\n"
_FORBIDDEN = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_SPECIAL_IN_TEXT = re.compile(f"[&<>\r{_FORBIDDEN}]")
_SPECIAL_IN_VALUE = re.compile(f'[&<>"\t\n\r{_FORBIDDEN}]')
_ESCAPES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}


def _escape(special: re.Match[str]) -> str:
    """A character that XML forbids becomes a space."""
    return _ESCAPES.get(special[0], " ")


def _write(element: Element, write: Callable[[str], None]) -> None:
    tag = element.tag
    text = element.text
    if not isinstance(tag, str):
        write(f"<!--{text}-->" if tag is Comment else f"<?{text}?>")
        return
    start = f"<{tag}"
    for name, value in element.items():
        start += f' {name}="{_SPECIAL_IN_VALUE.sub(_escape, value)}"'
    if text is None and not len(element):
        write(f"{start}/>")
        return
    write(f"{start}>{_SPECIAL_IN_TEXT.sub(_escape, text)}" if text else f"{start}>")
    for child in element[:]:  # a list is walked faster than an element
        _write(child, write)
        if child.tail:
            write(_SPECIAL_IN_TEXT.sub(_escape, child.tail))
    write(f"</{tag}>")


def xml_text(element: Element) -> str:
    """The element with all that is in it."""
    pieces: list[str] = []
    _write(element, pieces.append)
    return "".join(pieces)


def xml_file(document: Document) -> bytes:
    """The whole document, in UTF-8."""
    elements = "\n".join(xml_text(element) for element in (document.root, *document.epilog))
    return f"{_DECLARATION}{document.prolog}{elements}\n".encode()
