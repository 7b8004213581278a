"""Changes to a tree whose elements know neither their parents nor their siblings.

Finding a child's place takes a pass over its parent, so many children are changed in one pass.
"""

from collections.abc import Collection
from xml.etree.ElementTree import Element


def index_of(parent: Element, child: Element) -> int:
    return list(parent).index(child)


def move_before(parent: Element, child: Element, sibling: Element) -> None:
    parent.remove(child)
    parent.insert(index_of(parent, sibling), child)


def move_after(parent: Element, child: Element, sibling: Element) -> None:
    """The child is indented like the parent's first one."""
    parent.remove(child)
    parent.insert(index_of(parent, sibling) + 1, child)
    child.tail = sibling.tail
    sibling.tail = parent.text


def remove_children(parent: Element, unwanted: Collection[Element]) -> None:
    """Take them out, and keep the indentation of the parent's closing tag."""
    if not unwanted:
        return
    last_tail = parent[-1].tail
    gone = set(unwanted)
    parent[:] = [child for child in parent if child not in gone]
    if len(parent):
        parent[-1].tail = last_tail


def remove_all(element: Element, *tags: str) -> None:
    """Take out the elements that have one of these tags, at any depth."""
    unwanted = {found for tag in tags for found in element.iter(tag)}
    if not unwanted:
        return
    for parent in list(filter(len, element.iter())):
        remove_children(parent, unwanted.intersection(parent))
