"""Made-up sites, for what real ones seldom show: huge classes, and classes that only partial lists hold."""

from pathlib import Path

import numpy as np

from suchlike.evaluation import GoldClass
from training.classes import class_of

_SYLLABLES = [
    first + second for first in "bdfgklmnprstvz" for second in ("a", "e", "i", "o", "u", "an", "or")
]
_SIZES = (5, 12, 30, 80, 200, 600, 2_000, 5_000, 15_000, 50_000)
_MOST_PAGES = 400
# How many lists hold an average member, where none holds all.
_COVERINGS = (3, 5, 8)


def write_site(folder: Path, seed: int, largest: int = _SIZES[-1]) -> list[GoldClass]:
    """One to four classes, each in one list or in many partial ones. The same seed gives the same site."""
    chance, pages, classes = np.random.default_rng(seed), {}, []
    sizes = [size for size in _SIZES if size <= largest]
    for number in range(chance.choice([1, 1, 2, 3, 4])):
        size = sizes[seed % len(sizes)] if number == 0 else chance.choice(sizes[:6])
        members = made_up_names(chance, round(size * chance.uniform(0.8, 1.2)))
        classes.append(class_of(f"generated {seed}.{number}", members))
        heading = made_up_names(chance, 1)[0] if chance.random() < 0.5 else None
        for names in _lists(members, chance):
            title = heading or made_up_names(chance, 1)[0]
            items = "".join(f"<li>{name}" for name in names)
            pages[f"{made_up_names(chance, 1)[0]}.html"] = f"<!doctype html><h1>{title}</h1><ul>{items}</ul>"
    if not folder.exists():
        folder.mkdir(parents=True)
        for name, html in pages.items():
            (folder / name).write_text(html, encoding="utf-8")
    return classes


def _lists(members: list[str], chance: np.random.Generator) -> list[list[str]]:
    """The better-known members, which come first, are in more of the partial lists."""
    odds = np.arange(3, len(members) + 3) ** -chance.choice([0, 0.3, 0.6])

    def sample(size: float, odds: np.ndarray) -> list[str]:
        drawn = chance.choice(len(members), max(3, round(size)), False, odds / odds.sum())
        return [members[place] for place in drawn]

    if len(members) > 25 and chance.random() < 0.5:
        covering = chance.choice(_COVERINGS)
        count = min(chance.integers(3 * covering, _MOST_PAGES), len(members) * covering // 8)
        return [
            sample(len(members) * covering / count * chance.uniform(0.5, 1.5), odds) for _ in range(count)
        ]
    famous = [
        sample(min(int(chance.integers(4, 15)), len(members) - 1), odds**4)
        for _ in range(chance.choice([0, 0, 2, 6]))
    ]
    return [sorted(members) if chance.random() < 0.5 else sample(len(members), odds**0), *famous]


def made_up_names(chance: np.random.Generator, count: int) -> list[str]:
    """A few have a figure or a further word, as real names do."""
    parts = chance.choice(_SYLLABLES, (count, 6)).tolist()
    endings = chance.choice(4, count, p=[0.6, 0.36, 0.02, 0.02]).tolist()
    names = (
        "".join(part[:4]) + ("", f" {part[4]}{part[5]}", f" {len(''.join(part))}ers", "-on-Sea")[ending]
        for part, ending in zip(parts, endings, strict=True)
    )
    return list(dict.fromkeys(name.capitalize() for name in names))
