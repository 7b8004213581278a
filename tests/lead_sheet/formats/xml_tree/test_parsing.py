import codecs
import time

import pytest
from lxml import etree

from lead_sheet.errors import InputError
from lead_sheet.formats.xml_tree.parsing import parse_xml


def declared(encoding, words):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n<title>{words}</title>'


@pytest.mark.parametrize(
    ("name", "codec", "words"),
    [
        ("UTF-8", "utf-8-sig", "Flûte"),
        ("UTF-16", "utf-16", "さくら𝄫"),
        ("UTF-16", "utf-16-le", "さくら"),
        ("UTF-16BE", "utf-16-be", "さくら"),
        ("UTF-8", "utf-16", "saved again by an editor"),
        ("ISO-8859-1", "utf-8-sig", "Flûte"),
        ("UTF-32", "utf-32-be", "さくら"),
        ("windows-1252", "cp1252", "“Flûte”"),
        ("windows-1251", "cp1251", "Калинка"),
        ("windows-874", "cp874", "เพลง"),
        ("Shift_JIS", "shift_jis", "さくら表"),
        ("ISO-2022-JP", "iso2022_jp", "さくら"),
        ("GB18030", "gb18030", "茉莉花"),
        ("Big5", "big5", "茉莉花"),
        ("EUC-KR", "euc_kr", "아리랑"),
    ],
)
def test_a_file_is_read_in_its_own_encoding(name, codec, words):
    data = declared(name, words).encode(codec)
    assert parse_xml(data).root.text == words == etree.fromstring(data).text


@pytest.mark.parametrize("name", ["zlib", "rot13", "punycode", "cp037"])
def test_an_encoding_in_which_the_declaration_is_not_written_is_wrong(name):
    with pytest.raises(InputError, match=f"declared encoding, {name}, is wrong"):
        parse_xml(declared(name, "a").encode())


@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8])
def test_bytes_that_are_not_the_utf_8_they_should_be_are_named(start):
    with pytest.raises(InputError, match="UTF-8, is wrong"):
        parse_xml(start + "<a>Flûte</a>".encode("cp1252"))


def test_a_file_that_stops_within_a_character_is_cut_off():
    with pytest.raises(InputError, match="cut off .*line 2"):
        parse_xml(declared("UTF-8", "さ").encode()[: -len("</title>") - 1])


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    "document",
    [
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e12;</a>',
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a b="&e12;"/>',
        '<!DOCTYPE a [<!ENTITY e SYSTEM "FILE">]><a>&e;</a>',
        '<!DOCTYPE a [<!ENTITY % e SYSTEM "FILE">%e;]><a/>',
        '<!DOCTYPE a SYSTEM "FILE"><a>&e;</a>',
    ],
)
def test_entities_are_refused(document, tmp_path):
    (tmp_path / "other").write_text('<!ENTITY e "from another file">')
    with pytest.raises(InputError, match="uses XML entities"):
        parse_xml(document.replace("FILE", (tmp_path / "other").as_uri()).encode())


def test_the_references_that_xml_itself_has_are_read():
    assert parse_xml(b"<a>R&amp;B &#233;<![CDATA[<b>]]></a>").root.text == "R&B é<b>"


def test_a_doctype_adds_no_attributes():
    assert not parse_xml(b'<!DOCTYPE a [<!ATTLIST a b CDATA "long">]><a/>').root.attrib


@pytest.mark.parametrize("depth", [257, 5_000_000])
def test_deep_nesting_is_refused_quickly(depth):
    data = b"<a>" * depth + b"</a>" * (depth - 1) + b"<b/></a>"
    start = time.process_time()
    with pytest.raises(InputError, match="limit is 256 XML elements within each other"):
        parse_xml(data)
    assert time.process_time() - start < 3
