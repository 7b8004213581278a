"""The text of an XML file, in whichever encoding it has. Expat alone knows few of them."""

import codecs
import re

from lead_sheet.errors import InputError

# A byte-order mark, or the zeros around the first "<", outweighs what the file declares.
# Those of UTF-32 come first, since they begin like those of UTF-16.
_ENCODINGS_BY_START = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    b"<\0\0\0": "UTF-32LE",
    b"\0\0\0<": "UTF-32BE",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    b"<\0": "UTF-16LE",
    b"\0<": "UTF-16BE",
    codecs.BOM_UTF8: "UTF-8",
}
_DECLARATION = re.compile(rb"<\?xml[^>]{0,400}?encoding\s*=\s*[\"']([\w.-]{1,40})")
_PYTHONS_NAMES = {"windows-874": "cp874", "windows-31j": "cp932", "latin-9": "iso-8859-15"}


def _wrong_encoding(how_known: str, name: str) -> InputError:
    return InputError(
        f"its {how_known}, {name}, is wrong; "
        "correct the encoding in the file's first line, or export the score again"
    )


def _recoded(data: bytes, codec: str) -> bytes:
    """The end is not checked, since a file that is cut off may stop within a character."""
    text = codecs.getincrementaldecoder(codec)().decode(data)
    return text.removeprefix("\ufeff").encode()


def _as_declared(data: bytes, declaration: re.Match[bytes]) -> bytes:
    name = declaration[1].decode()
    codec = _PYTHONS_NAMES.get(name.lower(), name)
    try:
        # The declaration was found as ASCII, and must read the same in the encoding that it names.
        if declaration[0].decode(codec).encode() == declaration[0]:
            return _recoded(data, codec)
    except (UnicodeError, LookupError):
        pass
    raise _wrong_encoding("declared encoding", name)


def as_utf8(data: bytes) -> bytes:
    """The document in UTF-8, with no byte-order mark. Its declaration is left as it is."""
    for start, name in _ENCODINGS_BY_START.items():
        if data.startswith(start):
            try:
                return _recoded(data, name)
            except UnicodeError:
                raise _wrong_encoding("encoding by its first bytes", name) from None
    if declaration := _DECLARATION.match(data):
        return _as_declared(data, declaration)
    if not data.startswith(b"<"):  # the parser says best what is wrong with it
        return data
    try:
        return _recoded(data, "UTF-8")
    except UnicodeError:
        raise _wrong_encoding("encoding by default", "UTF-8") from None
