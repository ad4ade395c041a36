"""From a heading, column, title or folder name to the name of a class, and how much it looks like one."""

import re
from functools import lru_cache

from suchlike.expansion.names import name_key
from suchlike.expansion.words import singular

_NUMBERING = (
    r"(?:chapter|appendix|section|table|part|chapitre|annexe|tableau|kapitel|anhang|tabelle)"
    r" [\dA-Z][\d.-]*[.:]? |[第表] ?[\d.]+ ?[章节節]? |(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d+)*\.? |[IVX]+\. "
)
# Words that tell of the list, and not of what is on it.
_OPENING = re.compile(
    rf"(?i)^(?:{_NUMBERING}|(?:\w+ )?(?:lists?|index|table|overview|summary|descriptions?) of "
    r"|(?:all|(?:lists )?by|the|les) |(?:liste|index|table|tableau|lista) (?:des?|du|der) |liste d'"
    r"|[*•] |topic: |category: ?|[\w.]+ — (?=.+s$))+"
)
_CLOSING = re.compile(
    r"(?i)(?:[\s:：,¶#]+|\s*[(（\[][^(（\[]*[)）\]]|的?(?:列表|一覧|一览)"
    r"| (?:by|par|nach) [\w ]+| a[-– ]+(?:to )?z| and descriptions?"
    r"|(?<=s) (?:list|index)|(?<=\w) [-–—] ?\w?"
    r"| (?:summary|reference|descriptions|overview|details?|documentation|toc|part|teil|partie))$"
)
_SITE_NAME = re.compile(r" (?:[-–—|·]|::) .*")
# The parts of any document or table, in the languages that we have met most. A final s is left off.
_STRUCTURAL = frozenset(
    re.split(
        r",\s+",
        """about, abstract, background, caution, content, toc, description, detail, documentation, example,
        external link, footnote, further reading, general, history, home, important, in this article, index,
        information, introduction, item, link, list, main, menu, misc, miscellaneous, more, name, navigation,
        navigation menu, next, next topic, previous, previous topic, note, notice, other, overview, page,
        notes and reference, reference, related, related topic, remark, see also, source, summary, synopsis,
        syntax, text, tip, this page, title, total, usage, value, warning, quick search,
        direction, instruction, step, optional, acknowledgement, acknowledgment, topic, ref, complete, full,
        html, doc, wiki, site, www, post, article, manual, result, no, yes, true, false, none, default, key,
        entry, label, meaning, aperçu, astuce, exemple, nom, remarque, sommaire, syntaxe, matière, titre,
        valeur, voir aussi, autre, généralité, beispiel, beispiele, beschreibung, hinweis, inhalt,
        inhaltsverzeichnis, siehe auch, titel, übersicht, wert, descripción, ejemplo, índice, nombre, nota,
        véase también, 目录, 名称, 说明, 注意, 提示, 参考, 其他, 目次, 名前, 説明, 概要, 同上""",
    )
)
_OCCASION = re.compile(r"\b\d+\b|\d{3}|[:：]")
_SENTENCE_OR_CODE = re.compile(
    r"(?i)[.?!。，…]$|[{}<>=\\\"“”]|\. "
    r"|^(?:how|what|why|when|where|which|to|if|for|in|on|with|from|at|and|or)\b"
    r"|\b(?:is|are|was|were|can|you|we|est|sont|ist|sind)\b|\b(?:of|on|for|to|in|and|des?|the|with|from)$"
)
_AFTER_THE_HEAD = re.compile(r" (?:of|in|on|for|from|with|that|at|to|des?|du|en|pour|der|für) .*| d'.*")
_BEFORE_A_PLACE = re.compile(r".* (?:of|in) (?:the )?")
_PLURAL = re.compile(
    r"(?:\w\w[^sui\W]s|aux|(?:ion|ung|eit|schaft|tät|tor|ent|ist)en|people|(?<!-)data|media)$"
)
_NO_CLASS = re.compile(
    r"(?:using|other|various|autres|weitere)\b|\w{5,}ed$|\w{3,}ing (?:a|an|the|with|your) |.* contents$"
)
_UNSPACED = re.compile(r"[぀-ヿ㐀-鿿]")
_USUAL_WORDS, _MOST_WORDS, _LONGEST = 4, 7, 60
_LETTERS_IN_AN_UNSPACED_WORD = 3
_LONGEST_ACRONYM = 5
# A class is named by a plural. A singular may name the class, or only the topic that it comes up in.
_SINGULAR, _NUMBER_UNKNOWN, _ABOUT_AN_OCCASION = 0.45, 0.8, 0.15


def without_site_name(title: str) -> str:
    return _SITE_NAME.sub("", title)


def plural(noun: str) -> str:
    """The English plural, which is used only where the library has it too."""
    return re.sub(r"(?<![aeiou])y$", "ie", re.sub(r"(s|x|ch|sh)$", r"\1e", noun)) + "s"


@lru_cache(maxsize=20_000)
def singular_words(text: str) -> tuple[str, ...]:
    return tuple(map(singular, re.split(",? |[-/]", name_key(text))))


@lru_cache(maxsize=20_000)
def head_word(text: str) -> str:
    """As "counties" is of "Historic counties of Wales"."""
    return re.split("[ /-]", _AFTER_THE_HEAD.sub("", re.split(r", | \(", text)[0]))[-1]


@lru_cache(maxsize=20_000)
def head_noun(text: str) -> str:
    return singular(head_word(name_key(text)))


def place_in(text: str) -> str:
    """As "Wales" is in "Historic counties of Wales"; or none."""
    place = _BEFORE_A_PLACE.sub("", text).removesuffix(" topics")
    return place if place != text and place.istitle() else ""


def is_singular(key: str) -> bool:
    """Chinese and Japanese do not mark number."""
    return not is_plural(key) and not _UNSPACED.search(key)


@lru_cache(maxsize=20_000)
def is_plural(key: str) -> bool:
    return _PLURAL.search(_AFTER_THE_HEAD.sub("", key)) is not None


def _is_structural(key: str) -> bool:
    """As "Contents" is, and "Index entry", which has only such words."""
    words = key.split()
    return bool({key, singular(key)} & _STRUCTURAL) or all(word in _STRUCTURAL for word in words)


@lru_cache(maxsize=20_000)
def as_name(caption: str, names_a_type: bool = False) -> tuple[str, float]:
    """The caption without its framing, and its merit from 0 to 1. A column or a field `names_a_type`."""
    text = _OPENING.sub("", caption[: 3 * _LONGEST].strip())
    while (shorter := _CLOSING.sub("", text)) != text:
        text = shorter
    text = text if "»" in text else re.sub(r"«\s*", "", text)
    text = text.capitalize() if text.isupper() and len(text) > _LONGEST_ACRONYM else text
    text += "s" if names_a_type and text.lower().endswith(" name") else ""
    key = name_key(text)
    unspaced = len(_UNSPACED.findall(key))
    words = len(set(key.split()) - {"of", "the", "in"}) + unspaced // _LETTERS_IN_AN_UNSPACED_WORD
    if not 2 < len(key) + unspaced <= _LONGEST or words > _MOST_WORDS or not any(map(str.isalpha, key)):
        return text, 0
    if _is_structural(key) or _SENTENCE_OR_CODE.search(key) or _NO_CLASS.match(key):
        return text, 0
    merit = 1 if is_plural(key) else _NUMBER_UNKNOWN if names_a_type or unspaced else _SINGULAR
    merit *= _ABOUT_AN_OCCASION if _OCCASION.search(key) else 1
    return text, merit * min(1, _USUAL_WORDS / words) ** 2
