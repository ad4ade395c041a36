"""Every number that the network sees, by name, with its meaning.

The weights record these names, and are refused if they differ: after a change here, retrain.
"Known members" are the seeds and the accepted names. "Candidates" are the columns that are still undecided.
A count or a size is given as its logarithm.
"""

from collections.abc import Collection, Mapping

import numpy as np

from suchlike.expansion.evidence import SOURCES
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind

Features = dict[str, Array | float]

OF_THE_QUERY = {
    "seeds": "how many seeds there are",
    "one_seed": "whether there is only one",
    "reading": "whether the user chose a reading",
    "accepted": "how many names were accepted",
    "rejected": "how many names were rejected",
}
OF_EACH_SOURCE = {
    "best_fit": "the greatest `fit` among its sets",
    "full_sets": "how many of its sets hold every seed",
}

OF_A_SET = {
    "fit": "the likelihood of the seeds, were they drawn evenly from it, beside the best set's",
    "famous_fit": "how much likelier the seeds are if the better-known members are drawn more often",
    "above_seeds": "the share of its members that are better known than the seeds",
    "hit_share": "the share of the seeds that it holds",
    "known_share": "the same, among the seeds that its source knows",
    "hit_gap": "how many more seeds the fullest set holds",
    "misses": "how many seeds it lacks",
    "no_hit": "whether it holds no seed",
    "one_hit": "whether it holds exactly one",
    "belonging": "the share of the seeds that it holds, discounting any that fits nowhere",
    "missed_fame": "how well known the seeds are that it lacks",
    "size": "how many entities it holds besides those decided",
    "seed_density": "the share of it that the seeds make up",
    "uncounted": "whether it is too large to list, and only tells who lacks a trait",
    "accepted_held": "how many accepted names it holds",
    "accepted_missed": "how many it lacks",
    "accepted_share": "the share of them that it holds",
    "rejections": "how many rejected names it holds",
    "rejections_share": "the share of them that it holds",
    "rejected_share": "the share of rejections among its decided members",
    "answers_fit": "the likelihood of all answers, were it the class, beside the best set's",
    "chosen": "its Jaccard similarity with the reading that the user chose, if any",
    "backing": "how far the other likely sets hold its members",
    "coverage": "how much of what the other likely sets hold it holds",
    "crowd": "how many sets say nearly the same",
    "kin": "how many sets say much the same",
    "twin": "its greatest Jaccard similarity with another set of its source",
    "twin_across": "the same with a set of another source",
    "within_another": "the greatest share of it inside another set that holds the seeds",
    "holds_another": "the greatest share of such a set inside it",
    "holds_many": "how many sets lie inside it",
    "among_candidates": "the share of it that is among the candidates",
    "share_of_kind": "how much it holds of all that comes with the seeds in any set",
    "typical": "how often its members come with the seeds",
    "fame": "how well known its members are",
    "fame_spread": "how much that varies",
    "fame_gap": "how much better known they are than the seeds",
    "strange_names": "how unlike the seeds' names its members' are",
    "joined": "the share of its members that more than one source knows",
}

TRAITS = {
    "lists": {
        "library": "how many lists there are: one is strong evidence among ten, weak among thousands",
        "seed_exclusive": "the share of the known members' lists that were proposed",
        "pooled": "if it is many partial lists pooled: how many",
        "weight": "the extractor's weight for the list",
        "printed": "whether some page prints it as a list",
        "copies": "how many times the library holds it",
        "linked": "the share of its names that are links",
        "alphabetical": "how far it is sorted by name, as lists that are meant to be complete are",
        "same_sense": "whether its seeds link where they do in the other lists",
        "page_fellows": "how many of the proposed lists stand on its page",
        "table": "whether it is a column or row of a table",
        "list": "whether it is marked up as a list",
        "navbox": "whether it is a navigation box of entities",
        "inline": "whether it is written in a line of text",
        "menu": "whether it is a site's menu",
        # The rest are zero unless a site set has the same members.
        **{f"by_{kind.name.lower()}": f"whether it was gathered as `{kind!r}`" for kind in Kind},
        **{f"of_{part.name.lower()}": f"whether its members were read as `{part!r}`" for part in Form},
        "support": "how many slots and scopes gave this very set",
        "pages": "how many pages it was gathered from",
        "share_of_site": "their share of the site",
        "per_page": "how many members each page gave",
        "mean_repeats": "how often it holds a member, on average",
        "fit": "the share of its texts that were fit to be names",
        "cleaned": "the share that had something cut off",
        "in_menus": "the share that stand in menus",
        "items": "the share that open an item or cell",
        "headings": "the share that are headings",
        "single_valued": "if its members share a field's value: how often that field has only one",
        "chrome": "the share of pages that say the same in its slot",
    },
    "conditions": {
        "unions": "how many of its conditions are a union of two anchors",
        "types": "how many are a type",
        "near_anchors": "how many are a fact that ends at a given node",
        "far_anchors": "how many are two facts that do",
        "returning": "how many go out and back by one relation",
        "open_ends": "how many ask only that a path exist",
        "far_open_ends": "how many ask that of two facts",
        "typed_ends": "how many end at any node of a type",
        "seed_anchors": "how many end at a known member",
        "conjuncts": "how many conditions narrow the first",
        "narrowing": "by how much they narrow it",
        "synonyms": "how many conditions give this same set",
        "breadth": "through how many nodes its members are reached",
        "salience": "how readily the first condition comes to mind",
        "extra_salience": "the same for the others",
        "typed_extra": "whether a type narrows it",
        "subkinds": "how many classes lie right under its type",
        "anchor_fame": "how many facts its anchor has",
    },
    "branches": {
        "siblings": "whether it is only the terms directly under its top",
        "union": "how many branches it joins",
        "pruned": "whether the branches of rejected names are cut out of it",
        "lowest": "whether no branch under it holds the same known members",
        "lowest_common": "whether it is a lowest branch that holds as many of them as any does",
        "growth": "its size beside that of the smallest set that does",
        "sharpness": "how small a part of the graph it is",
        "sharp_fit": "how much less likely the known members are than in the best, were strays any node",
        "distance": "how far below its top they lie",
        "height": "how many levels it has",
        "arms": "how many terms lie directly under its top",
        "root": "whether its top has no parent",
        "given_top": "whether its top is a known member",
        "inner": "the share of its terms that have children",
        "inner_members": "the same among the known members",
    },
    "text": {
        "enumeration": "whether it is written in one sentence",
        "context": "whether its terms stand beside the same words",
        "head": "whether they end in the same word",
        "nearest": "whether they are simply those most like the known members",
        "encoded": "whether an encoder has read the text",
        "cohesion": "how alike the known members are",
        "best_merit": "the mean `merit` of the best candidates",
        "seed_termhood": "the mean `termhood` of the known members",
    },
}
"""What each proposer tells of its own sets. Those of other proposers get zero."""

CLUES = {
    "lists": {
        "exclusive": "the share of its lists that were proposed",
        "mentions": "how often pages show it as an item, link or marked word",
        "repeats": "how often the likely site sets hold it",
    },
    "conditions": {
        "near": "how much of a walk from the known members arrives within two facts",
        "less_near": "how much arrives at the third",
        "kinship": "its cosine with the known members, on types and kinds of fact",
    },
    "branches": {
        "is_term": "whether it has a place in a hierarchy",
        "children": "how many terms lie directly under it",
    },
    "text": {
        "merit": "how like the known members it is used, and unlike the rejected, with `termhood` and `walk`",
        "rank": "its place by that merit",
        "termhood": "how far it is a term in its own right, written as they are",
        "walk": "how much of a walk through enumerations reaches it from them",
        "answers": "what a ridge regression from its vectors to the answers gives it",
    },
}
"""What each proposer tells of the columns. A set gets the mean over its members."""

SPELLING = {
    "like_some_name": "the rare runs of letters that its name shares with any known member's",
    "like_all_names": "the runs that it shares with most of them",
    "same_start": "the share of known members whose names start as its does",
    "same_end": "the share whose names end as its does",
    "rare_words": "the rare words that it shares with any known member's name",
    "usual_words": "the words that it shares with most of them",
    "same_last_word": "the share of them that end in its last word",
    "rejected_words": "the rare words that it shares with a rejected name",
}
SHAPES = {
    "length": "how far its name's length is from that of the known members' names",
    "words": "the same for the number of words",
    "digits": "the same for having a digit",
    "capitals": "the same for the share of capitals",
    "punctuation": "the same for having brackets, commas and the like",
    "connectors": "the same for having an underscore, hyphen or full stop",
    "small_initial": "the same for starting with a small letter",
    "foreign": "the same for the share of letters beyond ASCII",
}

OF_A_CANDIDATE = {
    "sets": "how many proposed sets hold it",
    "full_sets": "how many of those hold most of the seeds",
    "vote": "the share of the sets' `fit` that goes to those that hold it",
    "vote_rank": "its place by that vote, beside the size of the likely sets",
    "ties": "how closely small sets tie it to the seeds, as by Adamic and Adar's index",
    "weakest_tie": "the same for the seed that it is least tied to",
    "strongest_tie": "the same for the seed that it is most tied to",
    "like_seeds": "its mean cosine with the seeds, on the sets that hold each",
    "like_a_member": "its greatest cosine with a known member",
    "like_a_rejection": "its greatest cosine with a rejected name",
    "regression": "what a ridge regression from those cosines to the answers gives it",
}
OF_A_CANDIDATE_IN_EACH_SOURCE = {
    "known": "whether the source has it",
    "fame": "how many lists, mentions or facts it has there",
    "fame_gap": "how many more than the seeds have",
}


def _qualified(groups: Mapping[str, Mapping[str, str]]) -> list[str]:
    return [f"{group}.{name}" for group, names in groups.items() for name in names]


TRAIT_NAMES = [*(f"{proposer}.proposed" for proposer in TRAITS), *_qualified(TRAITS)]
PROPOSED_CLUE_NAMES = _qualified(CLUES)
CLUE_NAMES = [*PROPOSED_CLUE_NAMES, *SPELLING]
QUERY_NAMES = [*OF_THE_QUERY, *_qualified(dict.fromkeys(SOURCES, OF_EACH_SOURCE))]
SET_INPUTS = [*OF_A_SET, *TRAIT_NAMES, *CLUE_NAMES, *QUERY_NAMES]
CANDIDATE_INPUTS = [
    *OF_A_CANDIDATE,
    *_qualified(dict.fromkeys(SOURCES, OF_A_CANDIDATE_IN_EACH_SOURCE)),
    *CLUE_NAMES,
    *SHAPES,
]


def as_rows(features: Mapping[str, Array | float], declared: Collection[str], count: int) -> Array:
    """A row for each declared name, and a column per item."""
    if len(features) != len(declared):
        differing = ", ".join(sorted(features.keys() ^ set(declared)))
        raise KeyError(f"Features computed but not declared, or the reverse: {differing}")
    rows = np.empty((len(declared), count), np.float32)
    for place, name in enumerate(declared):
        rows[place] = features[name]
    return rows


class Table:
    """Features as the named rows of one matrix. They start as zeros."""

    def __init__(self, names: list[str], count: int) -> None:
        self._names, self.rows = names, np.zeros((len(names), count), np.float32)

    def __getitem__(self, name: str) -> Array:
        row: Array = self.rows[self._names.index(name)]
        return row

    def of(self, proposer: str, declared: Mapping[str, str]) -> Array:
        """The rows that a proposer declares."""
        first = self._names.index(f"{proposer}.{next(iter(declared))}")
        return self.rows[first : first + len(declared)]
