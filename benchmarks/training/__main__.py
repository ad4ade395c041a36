import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.training.curriculum import episodes
from benchmarks.training.fitting import fit
from suchlike.expansion.auto.model import Model

WEIGHTS = Path(__file__).parents[2] / "expansion/auto/weights.json"


def save(model: Model, path: Path) -> None:
    def plain(array):
        return [plain(row) for row in array] if array.ndim else float(f"{array:.4g}")

    networks = {
        name: {
            "inputs": network.inputs,
            "layers": [
                {"weights": plain(weights), "biases": plain(biases)} for weights, biases in network.layers
            ],
        }
        for name, network in model._asdict().items()
    }
    path.write_text(json.dumps(networks, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Retrain the networks of `auto`.")
    parser.add_argument("data", type=Path, help="the folder with pages/ and graphs/")
    parser.add_argument("work", type=Path, help="a folder for the libraries")
    parser.add_argument(
        "--rounds", type=int, default=4, help="passes over the curriculum, each with new queries"
    )
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    given = parser.parse_args()
    examples = [episode for seed in range(given.rounds) for episode in episodes(given.data, given.work, seed)]
    print(*(f"{count:6} {kind}" for kind, count in Counter(one.kind for one in examples).items()), sep="\n")
    save(fit(examples), given.output)


if __name__ == "__main__":
    main()
