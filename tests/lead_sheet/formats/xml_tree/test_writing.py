from xml.etree.ElementTree import Element, SubElement

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from lead_sheet.formats.xml_tree.parsing import parse_xml
from lead_sheet.formats.xml_tree.writing import xml_file, xml_text

AS_SAVED = """<?xml version='1.0' encoding='UTF-8'?>
<!-- saved at home -->
<!DOCTYPE a PUBLIC "-//Some//DTD" "a.dtd" [<!ELEMENT b ANY>]>
<?xml-stylesheet href="a.xsl"?>
<a xmlns:link="http://www.w3.org/1999/xlink" xmlns:spare="urn:spare">
\t<b link:href="é.png" xml:lang="fr"/>  <!-- a <b /> & more -->
\t<?program keeps <this>?>
\t<c xmlns="urn:own">R&amp;B<d/>&#13;</c>
</a>
<!-- the end -->
"""


def test_a_document_is_written_back_as_it_was_saved():
    assert xml_file(parse_xml(AS_SAVED.encode())).decode() == AS_SAVED


def test_any_encoding_and_line_ending_is_written_back_as_utf_8():
    saved = AS_SAVED.replace("UTF-8", "UTF-16").replace("\n", "\r\n").encode("utf-16")
    assert xml_file(parse_xml(saved)).decode() == AS_SAVED


def is_allowed(letter):
    return letter in "\t\n\r" or " " <= letter < "\ud800" or "\ue000" <= letter < "\ufffe"


@given(st.text("<>&\"']]-;a é\t\n\r\0\x0b\x1b\ud800\uffff", min_size=1))
def test_any_text_stays_text_but_for_what_xml_forbids(text):
    element = Element("a", b=text)
    element.text = text
    SubElement(element, "c").tail = text
    back = etree.fromstring(xml_text(element).encode())
    expected = "".join(letter if is_allowed(letter) else " " for letter in text)
    assert (back.get("b"), back.text, back[0].tail) == (expected, expected, expected)
