"""Find the link that continues a listing.

A link must both say "next" (by word, arrow, markup or number) and lead to more of the same listing.
The second test keeps out "next article" links, which would join unrelated lists.
"""

import re
from collections import Counter
from itertools import compress
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchlike.extraction.web_address import normalise

_LINKS = "a[href], link[rel~=next][href]"
# A page's address has a query or a number that is not a year. Most links fail this and cost nothing more.
_MAY_PAGE = re.compile(
    r"[?0-9](?:(?<=[?])|(?<=page[-/].)|(?<![0-9%].)(?<!%..)(?:[0-9]{0,2}|[0-9]{4})(?![0-9]))"
).search
_NO_SIGN_OF_PAGING = bytes(set(range(256)) - set(b"\0?0123456789"))

# What a link says.
_NEXT_WORDS = (
    "next|older|(?:load|show|view|see) more|weiter|nächste|vorwärts|ältere|suivant|siguiente"
    "|seguinte|següent|pr[óo]xim[ao]|successiv[aoi]|avanti|volgende|ouder|nästa|neste|næste|seuraava|następn"
    "|dalej|další|ďalš|következő|următ|sljedeć|sledeć|naslednj|sonraki|ileri|berikut|selanjut|seterus|tiếp"
    "|trang sau|след|далее|дальше|впер[её]д|наступн|далі|επόμεν|הבא|التالي|بعدی|अगल|পরবর্তী|ถัดไป"
    "|下一?[页頁]|[后後]一?[页頁]|次(?:へ|の|ページ|$)|다음(?! ?[^\\W페])"
)
_SAYS_NEXT = re.compile(rf"(?:(?<![^\W\d_下])|(?=下))(?:{_NEXT_WORDS})").search
_SAYS_MORE = re.compile(r"(?:more|mehr|plus|más|mais|meer|więcej|ещ[её])\b|更多|もっと|더 ?보기").match
SAYS_PAGE = re.compile(
    r"\b(?:p[aá]g(?:e|in)|seite|sivu|str[aáo]n(?:k?[aeuyę])?\b|sid[ae]n?\b|oldal|sayfa|halaman|trang\b)"
    r"|страниц|сторінк|σελίδ|עמוד|صفح|पृष्ठ|หน้า|[页頁]|ページ|페이지",
    re.IGNORECASE,
).search
_ARROW = re.compile(r"[>›→▶►▸❯〉＞⟩]|(»|>>|≫)").fullmatch
_MARKED_NEXT = re.compile(r"[Nn]e?xt(?<![a-z]n...)|(?:chevron|angle|arrow)[-_]right").search
_MARKED_OTHER_WAY = re.compile(r"(?<![a-z])(?:prev|last|first|disabled)(?!next)", re.IGNORECASE).search
_PAGE_NUMBER = re.compile(r"(?:[^\W\d]{0,10} ?){0,3}[\[(]?(\d{1,4})(?: ?[-–] ?\d{0,4})?[\])]?").fullmatch
_ITEM = (
    "post|article|story|product|item|entry|chapter|episode|lesson|photo|image|video|comic|thread|topic|project"
    "|artikel|beitrag|produkt|produit|producto|artículo|статья|запись|篇|記事"
)
_SAYS_ITEM = re.compile(rf"(?:{_ITEM})\b").search
_CURRENT = re.compile("(?<![a-z])(?<!not.)(?:current|active|selected)", re.IGNORECASE).search
_LONGEST_LABEL = 40

# What its address says.
_PAGING_ADDRESS = re.compile(
    r"(?:(?<![a-z])(?:page[a-z]*|pagina|seite|strona|sayfa|pg|pn|offset|start[a-z]*|skip)(?:_\d)?[-_=/,]?\d"
    r"|[?&;][\w.]*(?:page|pageno|pagenum|pageindex|cursor|after|token|pagefrom|continue|updated-max)=.)",
    re.IGNORECASE,
).search
_PAGE_IN_ADDRESS = re.compile(r"[?&;/]page[=/]([0-9]{1,9})(?![0-9])", re.IGNORECASE).search
_ADDED_NUMBER = re.compile(r"\W+(?:[a-z_]{1,12}\W?)?[1-9]\d{0,2}(?:/|\.\w+)?", re.IGNORECASE).fullmatch
_HOST = re.compile(r"^(?:https?:)?//[^/?]*").match
_FILE_ENDING = re.compile(r"(?:/index)?\.[a-z]{3,5}$|/$")
_NUMBERS = re.compile(r"([0-9]{1,18})")
_WHOLE_NUMBERS = re.compile(r"(?<![A-Z0-9])[0-9]+").findall
_NAMES_AN_ITEM = re.compile(rf"(?:{_ITEM}|id|node|view|show|detail)s?[\W_]?$", re.IGNORECASE).search

# A double arrow often means "last", and a bare "next" may skip ten pages, so the next number outranks both.
_DOUBLE_ARROW, _NEXT, _NUMBER, _NEXT_PAGE = 1, 2, 3, 6


def find_next_page(tree: LexborHTMLParser, url: str, encoding: str = "utf-8") -> str | None:
    """The absolute address of the listing's next page, or None on its last page and on other pages."""
    votes: Counter[str] = Counter()
    numbered: list[tuple[int, str, LexborNode]] = []
    declared = None
    nodes = tree.css(_LINKS)
    hrefs = [node.attrs["href"] or "" for node in nodes]
    # Most addresses have no figure at all, which one pass over them shows.
    signs = "\0".join(hrefs).encode(errors="replace").translate(None, _NO_SIGN_OF_PAGING).split(b"\0")
    for node, href in compress(zip(nodes, hrefs, strict=True), signs):
        if href[0] == "#" or not _MAY_PAGE(href, host.end() if (host := _HOST(href)) else 0):
            continue
        if node.tag == "link":
            declared = href
        elif len(text := node.text(strip=True)) <= _LONGEST_LABEL:
            if number := _page_number(text):
                numbered.append((number, href, node))
            elif vote := _vote(node, text):
                votes[href] = max(votes[href], vote)

    if not (votes or numbered or declared):
        return None

    url = normalise(url) or url
    confirmed = {href for href, vote in votes.items() if vote == _NEXT_PAGE}
    confirmed.update(href for _, href, _ in numbered if href in votes)
    if following := _following_number(numbered, url):
        # A "next" link may lead to the same page under another tracking code.
        numbers = set(_WHOLE_NUMBERS(following))
        twins = (href for href, _ in votes.most_common() if numbers <= set(_WHOLE_NUMBERS(href)))
        if (twin := following if following in votes else next(twins, None)) is not None:
            confirmed.add(twin)
        votes[twin or following] += _NUMBER
    # Site software declares a next page even on a front page that lists nothing, and past a pager's end.
    is_front_page = urlsplit(url)[2:4] in (("", ""), ("/", ""))
    if declared and not (is_front_page or numbered or _shows_a_page_number(tree)):
        votes[declared] += _DOUBLE_ARROW
    if not votes:
        return None
    base_tag = tree.css_first("base[href]")
    base = (base_tag and normalise(base_tag.attrs.get("href") or "", url)) or url
    for href, _ in votes.most_common():
        target = normalise(href, base, encoding)
        if target is None or target == url or _goes_back(url, target):
            continue
        if (
            href in confirmed
            or _PAGING_ADDRESS(href)
            or _adds_a_number(url, target)
            or _steps_on(url, target)
        ):
            return target
    return None


def _goes_back(url: str, target: str) -> bool:
    """On a last page, "next" may lead to the first, and any enabled button may be marked as active."""
    here, there = _PAGE_IN_ADDRESS(url), _PAGE_IN_ADDRESS(target)
    return bool(here and there and int(there[1]) < int(here[1]))


def _shows_a_page_number(tree: LexborHTMLParser) -> bool:
    return any(node.text(strip=True).isdecimal() for node in tree.css(".current, [aria-current]"))


def _page_number(text: str) -> int:
    found = text[-1:] in "0123456789])-–" and _PAGE_NUMBER(text)
    return int(found[1]) if found and (not text[0].isalpha() or SAYS_PAGE(text)) else 0


def _vote(node: LexborNode, text: str) -> int:
    """How plainly a link says that it leads on; 0 if it does not."""
    attributes = node.attrs
    marks = f"{attributes.get('rel')} {attributes.get('class')}"
    label = text
    if len(text) < 3 or "_" in text:  # an icon: its meaning is in the markup around it
        label = f"{text} {attributes.get('aria-label') or ''} {attributes.get('title') or ''}"
        for near in (node.parent, *node.iter()):
            if near is not None and near.is_element_node and (near.tag == "li" or near != node.parent):
                marks += f" {near.attrs.get('class')} {near.attrs.get('src')}"
                label += f" {near.attrs.get('alt') or ''}"
        marks += f" {text}"
    label = label.lower()
    says_next = bool(_SAYS_NEXT(label))
    # A bare "more" usually opens one item.
    says_next = says_next or bool(_SAYS_MORE(label) and _PAGING_ADDRESS(attributes.get("href") or ""))
    marked, arrow = _MARKED_NEXT(marks), _ARROW(text)
    if not (says_next or ((marked or arrow) and not _MARKED_OTHER_WAY(marks))):
        return 0
    if says_next and SAYS_PAGE(label):
        return _NEXT_PAGE
    if _SAYS_ITEM(label):
        return 0
    return _DOUBLE_ARROW if arrow and arrow[1] and not (marked or says_next) else _NEXT


def _following_number(numbered: list[tuple[int, str, LexborNode]], url: str) -> str | None:
    """The link numbered one above the page that its pager shows as current."""
    for number, href, node in numbered:
        if _shows_as_current(_item_before(node), number - 1, url):
            return href
    return None


def _item_before(node: LexborNode) -> LexborNode | None:
    """The nearest thing with a digit or a letter in it before a pager's link, which may be wrapped."""
    for _ in range(3):
        before = node.prev
        while before is not None and not any(map(str.isalnum, before.text())):
            before = before.prev
        if before is not None or node.parent is None:
            return before
        node = node.parent
    return None


def _shows_as_current(item: LexborNode | None, number: int, url: str) -> bool:
    if item is None or len(text := item.text(strip=True)) > _LONGEST_LABEL:
        return False
    if _NUMBERS.findall(text)[-1:] != [str(number)]:
        return False
    link = item.css_first("a[href]") if item.is_element_node else None
    if link is None:
        return True
    marks = " ".join(f"{part.attrs.get('class')} {' '.join(part.attrs)}" for part in (item, link))
    return bool(_CURRENT(marks)) or normalise(link.attrs.get("href") or "#", url) == url


def _steps_on(url: str, target: str) -> bool:
    """Whether one small number grows by one, as from /news/2 to /news/3, or an offset by a page's length."""
    here, there = _NUMBERS.split(url), _NUMBERS.split(target)
    changed = [place for place, (old, new) in enumerate(zip(here, there, strict=False)) if old != new]
    if len(here) != len(there) or len(changed) != 1 or not (place := changed[0]) % 2:
        return False
    old, step, before = int(here[place]), int(there[place]) - int(here[place]), "".join(here[:place])
    if str(old) != here[place] or _NAMES_AN_ITEM(before):
        return False
    return (step == 1 and old < 1000) or ("?" in before and step >= 5 and old % step <= 1)


def _adds_a_number(url: str, target: str) -> bool:
    """Whether `target` is `url` with a small number added, as in /news and /news/2."""
    here, there = urlsplit(url), urlsplit(target)
    stem = _FILE_ENDING.sub("", here.path)
    if not there.path.startswith(stem):
        return False
    if _FILE_ENDING.sub("", there.path) != stem:
        return bool(_ADDED_NUMBER(there.path[len(stem) :]))
    known = {parameter.partition("=")[0] for parameter in here.query.split("&")}
    added = (parameter for parameter in there.query.split("&") if parameter.partition("=")[0] not in known)
    return any(_ADDED_NUMBER(f"?{parameter}") for parameter in added)
