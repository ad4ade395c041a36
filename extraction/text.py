"""Rules about text that hold for pages and files alike: tidying, figures, totals, and what is HTML."""

import re
import unicodedata
from collections.abc import Iterable

INVISIBLE = "\xad\u200b\u2060\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
"""A soft hyphen, zero-width spaces, a byte-order mark and direction marks."""
_INVISIBLE = re.compile(f"[{INVISIBLE}]")

_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
)
_CURRENCY = "usd|eur|gbp|chf|jpy|cny"
_UNIT = (
    r"[a-z]|st|nd|rd|th|[ap]m|[kcm]m|[km]g|[kmg]b|mi|ft|in|lbs?|mph|pts?|ot|at|to|of|present|ago"
    rf"|[cdm]l|mg|oz|pcs|yrs|{_CURRENCY}"
    r"|(?:min(?:ute)?|hour|day|week|month|year|review|rating|comment|view|item|star)s?"
    r"|[年月日時时分元円원件万個个]+"
)
_MARKS = r"[^\w\n]"
_OPENING = rf"(?:{_MARKS}|(?:{_MONTH}|{_CURRENCY}|from)\b|[wldt] |us ?\$)*+"
_NUMBER = rf"\d(?:[\d_]++|{_MARKS}++|(?:{_MONTH}|{_UNIT})(?![^\W\d]))*+"
_ANY_LANGUAGE_DATE = rf"\d\d?\.?[ -](?:de )?\w{{3,10}}[.,]?[ -](?:de )?\d{{4}}{_MARKS}*"
# Finds whole lines. The look-ahead turns most names away before the costly part.
_FIGURE = re.compile(
    rf"\n(?=[^\d\n]{{0,22}}+\d|{_MARKS}++\n)({_OPENING}{_NUMBER}|{_ANY_LANGUAGE_DATE}|{_MARKS}++)(?=\n)",
    re.IGNORECASE,
)

_TOTAL = re.compile(
    r"(?:(?:(?:grand|sub|career) ?)?totals?(?: \(.*| g[eé]n[eé]ral| geral)?|totale(?: generale| complessivo)?"
    r"|sum|summe|(?:ins)?gesamt(?:ergebnis|summe)?|(?:eind)?totaal|totalt|yhteensä|razem|celkem|összesen"
    r"|toplam|итого|общий итог|всего|[合小][计計]|总计|[總総]計|합계):?",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")

HTML_OPENING = r"\s*+(?=<).*?<(!doctype\s+html|html|head|body|div|table|ul|ol|dl|select|p|h[1-6])[\s>]"
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_OPENING_LENGTH = 1 << 16


def tidy(text: str) -> str:
    """Single spaces, composed accents, and no invisible marks."""
    if not text.isprintable() or "  " in text:
        text = " ".join(_INVISIBLE.sub("", without_surrogates(text)).split())
    return unicodedata.normalize("NFC", text.strip())


def without_surrogates(text: str) -> str:
    """Spells out lone surrogates, which file names and JSON can hold and UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def figures_among(texts: Iterable[str]) -> list[str]:
    """The tidy texts that are numbers, prices, dates, scores or mere marks."""
    return _FIGURE.findall("\n{}\n".format("\n".join(texts)))


def is_figure(text: str) -> bool:
    return bool(_FIGURE.match(f"\n{text}\n"))


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label))


def ends_with_total(rows: list[list[str]]) -> bool:
    """Total is also a company, so numbers must stand beside the word, or above it if its row is blank."""
    if not rows or not (labels := list(filter(is_total, rows[-1][:2]))):
        return False
    for row in reversed(rows[-2:]):
        beside = (cell for cell, last in zip(row, rows[-1], strict=True) if last not in labels)
        if filled := [cell for cell in beside if any(map(str.isalnum, cell))]:
            return 2 * sum(bool(_DIGIT.search(cell)) for cell in filled) >= len(filled)
    return False


def is_html_type(content_type: str) -> bool:
    return content_type.lstrip().lower().startswith(_HTML_TYPES)


def is_html(body: bytes | str, content_type: str | None = None) -> bool:
    """By its type if it has one, else by how it opens."""
    if content_type:
        return is_html_type(content_type)
    opening = body[:_OPENING_LENGTH]
    text = opening if isinstance(opening, str) else opening.decode("utf-8-sig", "replace")
    return bool(re.match(HTML_OPENING, text, re.DOTALL | re.IGNORECASE))
