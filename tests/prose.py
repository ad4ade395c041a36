"""Made-up prose in which each kind of thing has its own company."""

import random

CROPS = [
    "wheat",
    "cotton",
    "corn",
    "barley",
    "millet",
    "sorghum",
    "lentils",
    "flax",
    "sweet potatoes",
    "hemp",
]
TOWNS = ["Oslo", "Bergen", "New Haven", "Lyon", "Porto", "Ghent", "Stoke on Trent", "Graz", "Turku", "Basel"]
METALS = [
    "copper",
    "zinc",
    "nickel",
    "cobalt",
    "silver",
    "bronze",
    "pewter",
    "cast iron",
    "titanium",
    "brass",
]
ENGLISH = {
    "c": CROPS,
    "t": TOWNS,
    "m": METALS,
    "": [
        "The farmers of the valley sow {c} in the spring.",
        "A good harvest of {c} fills the barn.",
        "Fields of {c}, {c} and {c} line the river.",
        "The drought was hard on the {c}.",
        "The train from {t} was late in the evening.",
        "She has lived in {t}, {t} and {t}.",
        "The mayor of {t} opened a bridge.",
        "A smith casts the bell in {m}.",
        "The mine yields {m}, {m} and {m}.",
        "The price of a ton of {m} rose in the autumn.",
    ],
}
COUNTRIES = ["フランス", "ドイツ", "中国", "韓国", "イタリア", "ブラジル", "台湾", "カナダ"]
FISH = ["マグロ", "真鯛", "サバ", "秋刀魚", "イワシ", "太刀魚", "カツオ", "平目"]
JAPANESE = {
    "c": COUNTRIES,
    "f": FISH,
    "": [
        "大統領は{c}を訪問した。",
        "{c}の首都で会議が開かれた。",
        "条約には{c}、{c}、{c}が参加している。",
        "港では{f}が水揚げされた。",
        "新鮮な{f}を刺身で食べる。",
        "市場には{f}、{f}、{f}が並んでいる。",
    ],
}


def sentences(language=ENGLISH, count=600, seed=0):
    chance, found = random.Random(seed), []
    for _ in range(count):
        first, *rest = chance.choice(language[""]).split("{")
        names = chance.sample(language[rest[0][0]], len(rest))
        found.append(first + "".join(name + piece[2:] for name, piece in zip(names, rest, strict=True)))
    return found


def paragraphs(language=ENGLISH, count=600, seed=0):
    found = sentences(language, count, seed)
    return [" ".join(found[start : start + 4]) for start in range(0, count, 4)]


def write_prose(path, language=ENGLISH, count=600, seed=0):
    """As a text file or as a page, by the suffix."""
    form = "<p>{}</p>" if path.suffix == ".html" else "{}\n\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(map(form.format, paragraphs(language, count, seed))), "utf-8")
    return path
