"""What may stand before or after a name. These only propose: a list or a site decides what comes off.

The patterns keep to the syntax that `re` and Arrow's RE2 share.
"""

_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))
EDGE_MARKS = f" *†‡§¶^•·▪◆►▶»›→✓✔★|,;:：、\u200e\u200f\u2060\ufeff{_FLAG_LETTERS}"

UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"
"""A letter of a script that sets no spaces between words."""
TAG = r"[\[【][^\]】]*[\]】] ?"
"""`[optional] whisk`"""
AMOUNT = r"[\d¼-¾⅓-⅞]{1,3}(?:[ ./,–-]?[\d¼-¾⅓-⅞])*?(?:%|[a-z]{1,2})? "
"""`1 1/2 cups`, `200g flour`"""
OF = r"(?:(?:of|de|di|von) |d['’])"
"""What joins a unit to the thing measured."""
QUOTED = r"^['‘`]([^ '‘’`][^'‘’`]*)['’`]$"
"""Only as a pair, since an apostrophe may open or end a name: `'s-Hertogenbosch`."""
SECTION_NUMBER = r"\d+(?:\.\d+)+\.? "
