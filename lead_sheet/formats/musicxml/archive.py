"""The .mxl archive, which holds a compressed score and any files that go with it."""

import io
import zipfile
import zlib
from lzma import LZMAError

from lead_sheet.errors import InputError
from lead_sheet.formats.xml_tree.parsing import parse_xml
from lead_sheet.limits import MAX_FILE_BYTES, check_limit

Attachments = tuple[tuple[str, bytes], ...]  # each file's name and content

_CONTAINER = "META-INF/container.xml"
_SCORE = "score.musicxml"
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    LZMAError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)


def _files_in(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            size = sum(member.file_size for member in members)
            check_limit(size, MAX_FILE_BYTES, "bytes unzipped")
            # No more is read than the archive states, since that size is what was checked.
            return {
                member.filename: archive.open(member).read(member.file_size) for member in members
            }
    except _ARCHIVE_ERRORS as error:
        raise InputError(f"not a readable .mxl archive ({error})") from None


def unzip(data: bytes) -> tuple[bytes, Attachments]:
    """The score in an .mxl file, and the images or other files that came with it."""
    files = _files_in(data)
    container = files.pop(_CONTAINER, None)
    files.pop("mimetype", None)
    scores = [name for name in files if name.lower().endswith((".xml", ".musicxml"))]
    # Some programs write a malformed container, so it is read only when there is a choice.
    if len(scores) != 1 and container:
        elements = parse_xml(container).root.iter()
        rootfiles = [each for each in elements if str(each.tag).split(":")[-1] == "rootfile"]
        scores = [rootfile.get("full-path", "") for rootfile in rootfiles]
    if not scores or scores[0] not in files:
        raise InputError("the archive holds no MusicXML score")
    score = files.pop(scores[0])
    return score, tuple(files.items())


def zip_score(score: bytes, attachments: Attachments = ()) -> bytes:
    files = {**dict(attachments), _SCORE: score}
    rootfile = f'<rootfile full-path="{_SCORE}"/>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.recordare.musicxml", zipfile.ZIP_STORED)
        archive.writestr(_CONTAINER, f"<container><rootfiles>{rootfile}</rootfiles></container>")
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
