import re
from base64 import b64decode

import pytest
import uharfbuzz as harfbuzz

from lead_sheet.formats.engraving.engraver import font_css
from lead_sheet.formats.pdf.outlines import glyph_path
from lead_sheet.formats.pdf.web_fonts import unpacked_by_fonttools, unpacked_by_sanitizer

pytest.importorskip("ots", reason="the sanitizer has no wheel for this processor")


def letters(file):
    """The outline and the width of each."""
    font = harfbuzz.Font(harfbuzz.Face(file))
    glyphs = {code: font.get_nominal_glyph(code) for code in font.face.unicodes}
    return {
        code: (glyph_path(font, glyph), font.get_glyph_h_advance(glyph))
        for code, glyph in glyphs.items()
    }


@pytest.mark.parametrize("family", ["Liberation", "Leipzig"])
def test_both_libraries_unpack_the_same_letters(family):
    packed = b64decode(re.search(r"base64,([^)]*)\)", font_css(family))[1])
    found = letters(unpacked_by_sanitizer(packed))
    assert len(found) > 500
    assert found == letters(unpacked_by_fonttools(packed))
