"""The key under which differently written titles of one song meet."""

import re
import unicodedata


def title_key(title: str) -> str:
    """
    >>> title_key("Man I Love, The"), title_key("The Man I Love (Page 1)")
    ('manilove', 'manilove')
    """
    plain = "".join(c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|['’]", "", plain.lower()))
    kept = [word for word in words if word not in ("the", "a", "an") and not word.isdigit()]
    return "".join(kept or words)
