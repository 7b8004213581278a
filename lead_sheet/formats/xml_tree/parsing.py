"""Parses XML from anyone: no entity is expanded, no other file is opened, and depth is limited.

Names are kept as they are written, such as `xlink:href`, and `xmlns` is an attribute like any
other. So a document is written back with its own prefixes, and an SVG's tags are plain.
"""

import re
from dataclasses import dataclass
from itertools import chain
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lead_sheet.errors import InputError
from lead_sheet.formats.xml_tree.encoding import as_utf8
from lead_sheet.limits import check_limit

_MAX_DEPTH = 256  # elements within each other; a score has fewer than ten
_DEPTH_UNIT = "XML elements within each other"
_CHUNK_BYTES = 2**20
_DECLARATION = re.compile(r"\A<\?xml\s[^>]*>")


@dataclass
class Document:
    """A root element, with what stands around it in its file.

    Args:
        root: the element.
        prolog: the DOCTYPE, comments and processing instructions before it, as text.
        epilog: the comments and processing instructions after it.
    """

    root: Element
    prolog: str = ""
    epilog: tuple[Element, ...] = ()


def _refuse_entity(*_: object) -> NoReturn:
    raise InputError("uses XML entities, which are not read; export the score again")


def _check_open_depth(top: Element) -> None:
    """Look only at the elements that the parser may still be in, which takes no time."""
    depth = 0
    while len(top):
        top = top[-1]
        depth += 1
        check_limit(depth, _MAX_DEPTH, _DEPTH_UNIT)


def _check_depth(top: Element) -> None:
    depth = 0
    parents = [top]
    while parents:
        depth += 1
        check_limit(depth, _MAX_DEPTH, _DEPTH_UNIT)
        parents = list(filter(len, chain.from_iterable(parents)))


def _build(data: bytes, builder: TreeBuilder, top: Element) -> int:
    """Give the builder all from the root's start tag on, and return the place of that tag."""
    parser = expat.ParserCreate("UTF-8")
    parser.buffer_text = True
    parser.specified_attributes = True  # and no defaults from a DOCTYPE
    parser.EntityDeclHandler = _refuse_entity
    parser.SkippedEntityHandler = _refuse_entity
    root_start = 0

    def start_root(tag: str, attributes: dict[str, str]) -> None:
        nonlocal root_start
        root_start = parser.CurrentByteIndex
        builder.start(tag, attributes)
        parser.StartElementHandler = builder.start
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.CommentHandler = builder.comment
        parser.ProcessingInstructionHandler = builder.pi

    parser.StartElementHandler = start_root
    for start in range(0, len(data), _CHUNK_BYTES):
        parser.Parse(data[start : start + _CHUNK_BYTES], False)
        _check_open_depth(top)
    parser.Parse(b"", True)
    return root_start


def parse_xml(data: bytes) -> Document:
    """The document in a file's bytes. Comments and processing instructions stay in the tree."""
    data = as_utf8(data)
    builder = TreeBuilder(insert_comments=True, insert_pis=True)
    top = builder.start("document", {})  # holds the root, and what follows it
    try:
        root_start = _build(data, builder, top)
    except expat.ExpatError as error:
        raise InputError(f"not well-formed XML, perhaps cut off ({error})") from None
    _check_depth(top)
    root, *epilog = top
    prolog = _DECLARATION.sub("", data[:root_start].decode())
    return Document(root, prolog.replace("\r\n", "\n").lstrip(), tuple(epilog))
