"""Web addresses: one spelling for each, so that a link matches its page, and a form that is safe to show."""

import hashlib
import re
from functools import lru_cache
from string import punctuation
from urllib.parse import quote, unquote, urljoin, urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|msclkid|phpsessid|jsessionid)=", re.IGNORECASE).match
_LONGEST = 2083
# Most links need no change, and this sees so in a twentieth of the time that taking them apart does.
_IS_NORMAL = re.compile(
    r"https?://[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})*(?::(?:[1-9]|[1-5]\d)\d{3})?(?:/(?!\.)[\w%(),:+.~-]*)+",
    re.ASCII,
).fullmatch

# The second form is a password typed with a bare `/`, `?` or `#`, as against a port.
_USER = re.compile(r"(?:(?<=://)|(?<=^//))(?:[^\s/?#]*|[^\s/?#:@\[]+:(?!\d*[/?#])[^\s@]{1,200})@")
_ASP_NET_SESSION = re.compile(r"/\((?:[A-Z]\([\w-]{16,}\))+\)(?=/)")
_NAME = r"[\w.%\[\]-]{1,80}"
# In a sentence, a mark after the address is no part of the last value.
_IN_VALUE = rf"""(?![;?]{_NAME}=|[.,:;)']{{1,3}}(?:\s|$))[^\s&#"<>]"""
_VALUE = rf"(?:{_IN_VALUE})*"
_PATH_PARAMETER = re.compile(rf"(?<!&amp)(;)({_NAME})=((?:(?![/?]){_IN_VALUE})*)")
_PARAMETER = re.compile(rf"([?#]|&(?:amp;)?)({_NAME})=({_VALUE})")
_PARAMETERS = re.compile(rf"(?:[?#]|&(?:amp;)?){_NAME}={_VALUE}(?:&(?:amp;)?{_NAME}={_VALUE})*")
# Names are compared in lower case, without their marks. These say who asks, and never which page.
_CREDENTIAL = re.compile(
    r".*(?:(?:access|auth|oauth|api|id|refresh|bearer|private|session|security|login|sso|[cx]srf"
    r"|authenticity|verification|middleware)token|(?:api|access|secret|private|subscription|auth|session"
    r"|developer|consumer|licen[cs]e)key(?:id)?|secret|passw(?:or)?d|passphrase|sessid|credentials?"
    r"|(?:amz|goog|oauth)signature)"
    r"|(?:j|asp|aspnet)sessionid\w*|pwd|jwt|bearer|authorization|[cx]srf|cfid|cftoken|oscsid|zenid|samlresponse"
).fullmatch
# These are secrets on most sites, and on some say which page: a coin, the next batch, a talk at a conference.
_LIKELY_SECRET = re.compile(r".*(?:token|signature|sessionid|hmac)|auth|sig|pass|pw").fullmatch
_SHORTEST_SECRET = 6
# These are secrets only with a value that looks drawn at random.
_POSSIBLE_SECRET = re.compile(r".*(?:key|session|ticket|nonce|auth)|sid|sess|s|code|appid|otp").fullmatch
_RANDOM = re.compile(r"(?=\S{12,}$)(?:.*\d[A-Za-z]+\d|.*[A-Z]{2}.*[a-z\d]|[^+_-]*\d|[A-Z_-]+$)").match
# A JSON Web Token, and the keys that Google, GitHub, GitLab, Slack and Stripe mark with a prefix.
_TOKEN_PREFIX = "AIza|gh[pousr]_|glpat-|xox[abp]-|sk_live_"
_KNOWN_TOKEN = re.compile(rf"eyJ[\w-]+\.[\w-]+\.|(?:{_TOKEN_PREFIX})[\w-]{{16}}").match
SECRET_SIGNS = rf"@|(?:/|%2[Ff])(?:\(|%28)|=(?:eyJ|{_TOKEN_PREFIX})|=[^&]*(?:=|%(?:[4-7]|[23][Dd]))"
"""For RE2. A text that does not match holds no secret, unless under a name that `may_name_secret`."""
_HIDDEN = re.compile(r"hidden-[0-9a-f]{10}").fullmatch
_NESTING = 3
_TELLING_LENGTH = 64


def normalise(href: str, base: str = "", encoding: str = "utf-8", *, routes: bool = False) -> str | None:
    """An absolute ASCII address without fragment, password or tracking; None unless valid http or https.

    As in a browser, a query is written in the `encoding` of the page that holds the link.
    With `routes`, a fragment such as `#/brands` stays: scripts show another page for it.
    """
    if _IS_NORMAL(href) and len(href) <= _LONGEST:
        return href
    try:
        parts = urlsplit(urljoin(base, href.strip()))
        host, port = ascii_host(parts.hostname or ""), parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        return None
    host = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host += f":{port}"
    # urljoin leaves the dot segments of a link that names its host.
    path = urlsplit(urljoin("http://host", f"/.{parts.path}")).path if "/." in parts.path else parts.path
    url = f"{parts.scheme}://{host}{quote(path or '/', punctuation, errors='surrogatepass')}"
    if query := "&".join(part for part in parts.query.split("&") if not _TRACKING(part)):
        url += "?" + quote(query, punctuation, encoding, errors="replace")
    if routes and parts.fragment.startswith(("/", "!")) and len(parts.fragment) > 1:
        url += "#" + quote(parts.fragment, punctuation, errors="replace")
    return url if len(url) <= _LONGEST else None


def ascii_host(host: str) -> str:
    """As browsers spell it (UTS 46). Python's own codec is IDNA 2003, which takes `straße` for `strasse`."""
    if not host.isascii() or "%" in host:
        from idna import uts46_remap

        labels = uts46_remap(unquote(host), std3_rules=False).split(".")
        host = ".".join(
            label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
        )
    # The codec leaves ASCII as it is, and refuses a label that is empty or too long.
    return host.encode("idna").decode()


def as_requested(url: str) -> str:
    """The address as Scrapy sends it, with the marks escaped that RFC 3986 forbids and links often keep."""
    normal = normalise(url, routes=True)
    if normal is None:
        return url
    path_start = normal.index("/", len("https://"))
    return normal[:path_start] + quote(normal[path_start:], "!#$%&'()*+,/:;=?@")


# A page's links come here for its lists, and soon after for its snippets.
@lru_cache(maxsize=4096)
def without_secrets(text: str) -> str:
    """An address, or any text that holds addresses, without passwords, tokens, keys and session ids.

    A value that may also say which page is meant gives way to a short digest, so that two pages stay two.
    The result is for showing, sharing and comparing. It may not be fit for fetching.

    >>> without_secrets("https://ann:pw@example.org/a;jsessionid=1F?access_token=x&page=2")
    'https://example.org/a?page=2'
    """
    return _without_secrets(text, _NESTING)


def all_without_secrets(texts: list[str]) -> list[str]:
    """For names and cells. One without a slash is no address, but may be about one: `?api_key=`."""
    joined = "".join(texts)
    if "/" not in joined or not ("=" in joined or "@" in joined or "/(" in joined):
        return texts
    return [without_secrets(text) if "/" in text else text for text in texts]


def may_name_secret(parameter: str) -> bool:
    name = _plain_name(parameter)
    return bool(_CREDENTIAL(name) or _LIKELY_SECRET(name) or _POSSIBLE_SECRET(name))


def _plain_name(parameter: str) -> str:
    return re.sub(r"[\W_]", "", unquote(parameter).lower())


def _without_secrets(text: str, depth: int) -> str:
    if "@" in text:
        text = _USER.sub("", text)
    if "/(" in text:
        text = _ASP_NET_SESSION.sub("", text)
    if "=" not in text:
        return text

    def shown(parameter: re.Match[str]) -> str:
        mark, name, value = parameter.groups()
        safe = _safe_value(name, value, depth)
        return "" if safe is None else f"{mark}{name}={safe}"

    def all_shown(run: re.Match[str]) -> str:
        kept = _PARAMETER.sub(shown, run[0])
        return kept if run[0][0] == "&" else re.sub("^&(?:amp;)?", run[0][0], kept)

    return _PARAMETERS.sub(all_shown, _PATH_PARAMETER.sub(shown, text))


def _safe_value(name: str, value: str, depth: int) -> str | None:
    """None if the whole parameter must go."""
    name, plain = _plain_name(name), unquote(value)
    if _CREDENTIAL(name):
        return None
    if _HIDDEN(value):
        return value
    if (
        _KNOWN_TOKEN(plain)
        or (_LIKELY_SECRET(name) and len(plain) >= _SHORTEST_SECRET)
        or (_POSSIBLE_SECRET(name) and plain.isascii() and _RANDOM(plain[:_TELLING_LENGTH]))
    ):
        return "hidden-" + hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:10]
    # A value may itself be an address, such as the page to return to after logging in.
    if depth and plain != value and (inner := _without_secrets(plain, depth - 1)) != plain:
        return quote(inner, safe="", errors="replace")
    return value
