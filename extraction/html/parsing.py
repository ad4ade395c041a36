"""Parse a page, in time and memory that grow no faster than its size."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from suchlike.extraction.inputs import ReadError

MAX_NESTING = 10_000

_TAG = re.compile(rb"<(/?)([a-z][a-z0-9-]*)")
_NEVER_NESTED = frozenset(b"a area base br col embed hr img input link meta param source track wbr".split())
# These need no end tag, and each closes what the one before it left open.
_CELLS = frozenset(b"td th tr tbody thead tfoot".split())
_ITEMS = frozenset(b"p li dd dt option optgroup".split())
_INLINE = frozenset(b"b big em font i small span strong tt u".split())

_FORMATTING = rb"b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_STYLED_TAG = re.compile(rb"<(?=[bcefinstuBCEFINSTU])(?i:%s)\s[^<>]*>" % _FORMATTING)
_INLINE_OR_BLOCK_TAG = re.compile(
    rb"<(/?)(%s|span|table|td|th|li|p|div)(?:\s[^<>]*)?>" % _FORMATTING, re.IGNORECASE
)
_WINDOW = 512
_STRIDE = 4099
_MANY_UNCLOSED = 200
_MOST_STYLES = 16
_DEEPEST_INLINE = 16
_TEMPLATE_TAG = re.compile(rb"<(/?)template\b([^<>]*)>", re.IGNORECASE)
_XHTML = re.compile(rb"xhtml|<\?xml", re.IGNORECASE)
_PROLOGUE_BYTES = 1024
# HTML's rules ignore the slash, and all the rest of the page would lie unseen inside one of these.
_EMPTY_TAG = re.compile(rb"<(script|style|title|textarea|iframe|template|select|sup)(\s[^<>]*)?/>")

_USUAL_DEPTH = 100
# Each level that holds text is read with all that lies below it. These many visits take about a second.
_SPARE_VISITS = 10_000_000


def parse(html: str | bytes) -> LexborHTMLParser:
    """Bytes must be UTF-8. Raises `ReadError` for a page that would keep the parser busy for too long."""
    encoded = html.encode(errors="replace") if isinstance(html, str) else html
    if _may_nest_inline_tags(encoded):
        encoded = _without_deep_inline_tags(encoded)
    if b"shadowroot" in encoded:
        encoded = _with_shadow_roots_shown(encoded)
    if _XHTML.search(encoded, 0, _PROLOGUE_BYTES):
        encoded = _EMPTY_TAG.sub(rb"<\1\2></\1>", encoded)
    tags = encoded.count(b"<")
    if tags > MAX_NESTING and tags - encoded.count(b"</") > MAX_NESTING:
        _check_nesting(encoded)
    return LexborHTMLParser(encoded, options=LexborDocumentOptions.WO_EVENTS)


def _may_nest_inline_tags(html: bytes) -> bool:
    """It takes hundreds of unclosed tags to do harm, so a sample of the page shows them."""
    sample = b"".join([html[start : start + _WINDOW] for start in range(0, len(html), _STRIDE)])
    unclosed = sample.count(b"<") - 2 * sample.count(b"</")
    # The parser opens every unclosed `<font>` that differs from the others again in each paragraph.
    return unclosed > _MANY_UNCLOSED or len(set(_STYLED_TAG.findall(sample))) > _MOST_STYLES


def _without_deep_inline_tags(html: bytes) -> bytes:
    """Leave out the tags that lie inside many of their own name, as unclosed ones do. Their text stays."""
    by_table: list[Counter[bytes]] = [Counter()]

    def kept(tag: re.Match[bytes]) -> bytes:
        is_end, name, depths = bool(tag[1]), tag[2].lower(), by_table[-1]
        if name == b"table":
            if not is_end:
                by_table.append(Counter())
            elif len(by_table) > 1:
                by_table.pop()
        elif name in _CELLS:
            if len(by_table) > 1:
                depths.clear()
        elif name in _ITEMS or name == b"div":
            depths[b"span"] = 0  # The parser closes it for good, unlike the others.
        else:
            depth = depths[name] + (not is_end)
            depths[name] = max(0, depth - is_end)
            if depth > _DEEPEST_INLINE:
                return b""
        return tag[0]

    return _INLINE_OR_BLOCK_TAG.sub(kept, html)


def _with_shadow_roots_shown(html: bytes) -> bytes:
    """A browser shows a template that declares a shadow root, unlike any other."""
    are_roots: list[bool] = []

    def shown(tag: re.Match[bytes]) -> bytes:
        if tag[1]:
            return b"</div>" if are_roots and are_roots.pop() else tag[0]
        are_roots.append(b"shadowroot" in tag[2])
        return b"<div>" if are_roots[-1] else tag[0]

    return _TEMPLATE_TAG.sub(shown, html)


def _check_nesting(html: bytes) -> None:
    """Estimate the depth from the tags alone, since Lexbor's time is quadratic in it."""
    stack: list[bytes] = []
    unclosed: Counter[bytes] = Counter()
    for closing, name in map(re.Match.groups, _TAG.finditer(html.lower())):
        if name in _CELLS:
            while unclosed[b"table"] and stack[-1] != b"table":
                unclosed[stack.pop()] -= 1
        elif name in _ITEMS:
            while stack and stack[-1] in _INLINE:
                unclosed[stack.pop()] -= 1
        elif closing:
            still_open = unclosed[name] - 1
            while unclosed[name] > still_open >= 0:
                unclosed[stack.pop()] -= 1
        elif name not in _NEVER_NESTED:
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > MAX_NESTING:
                raise ReadError(
                    f"The page nests elements more than {MAX_NESTING:,} deep; close its tags or leave it out."
                )


def check_nested_text(body: LexborNode) -> None:
    """Unclosed tags nest down to the page's last element, so only the way there is looked at first."""
    last: LexborNode | None = body
    for _ in range(_USUAL_DEPTH):
        if (last := last and last.last_child) is None:
            return
    visits = 0
    pending = [(body, 0)]
    while pending:
        node, readers = pending.pop()
        children = list(node.iter())
        readers += len(children) > 1 or bool(node.text(deep=False).strip())
        visits += max(0, readers - _USUAL_DEPTH)
        pending += [(child, readers) for child in children]
    if visits > _SPARE_VISITS:
        raise ReadError(
            "The page nests its lists or text thousands of levels deep; close its tags or leave it out."
        )
