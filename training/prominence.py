"""Fits the weights of `catalogue.prominence`, and prints them: python -m training.prominence WORK

WORK is the folder for the sites and their libraries, as for the network's training.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from suchlike.expansion.catalogue import prominence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.names import name_keys
from training.corpus import library_of
from training.sites import fetch, labelled

GOOD_F1 = 0.8


def list_f1(graph: ListGraph, members: list[list[str]]) -> Array:
    """Of every list against a class, whose members each have some spellings."""
    entities = graph.keys.find(name_keys(name for names in members for name in names))
    hits = np.bincount(graph.lists_of(np.unique(entities[entities >= 0]))[1], minlength=len(graph.weights))
    f1: Array = 2 * hits / (graph.members.lengths(np.arange(len(hits))) + len(members))
    return f1


def fit(sites: list[tuple[dict[str, Array], Array]]) -> dict[str, float]:
    """Each site has its features and a row of F1 for each class. A class counts once in all."""
    rows, targets, weights = [], [], []
    for features, f1 in sites:
        shares = (f1 >= GOOD_F1) * f1**8
        share = (shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)).sum(axis=0)
        table = np.column_stack(list(features.values())).astype(float)
        rows.append(table - table.mean(axis=0))
        targets.append(share > 0)
        weights.append(np.where(share > 0, share, 20 / len(share)))
    model = LogisticRegression(max_iter=1000).fit(np.vstack(rows), np.hstack(targets), np.hstack(weights))
    return dict(zip(sites[0][0], model.coef_[0].round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    work = parser.parse_args().work.resolve()
    fetch(work / "sites")
    sites = []
    for name, classes in labelled(work / "sites").items():
        graph = library_of(work, work / "sites" / name).indexed().lists
        assert graph
        f1 = np.array([list_f1(graph, gold.members) for gold in classes])
        sites.append((graph, np.flatnonzero(graph.weights), f1))
    first = fit([(prominence.own_features(graph, lists), f1[:, lists]) for graph, lists, f1 in sites])
    print("FIRST_WEIGHTS =", first)
    prominence.FIRST_WEIGHTS = first
    shortlists = [(prominence.shortlist(graph, lists), f1) for graph, lists, f1 in sites]
    print("WEIGHTS =", fit([(short.features, f1[:, short.lists]) for short, f1 in shortlists]))


if __name__ == "__main__":
    main()
