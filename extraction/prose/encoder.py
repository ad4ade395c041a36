"""A pretrained model that describes a mention by its sentence. It needs the `text` extra."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from suchlike.expansion.errors import SuchlikeError
from suchlike.expansion.graphs.adjacency import Array

SUGGESTED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_CONFIG, _TOKENIZER, _WEIGHTS = _FILES = ("config.json", "tokenizer.json", "model.safetensors")
# The last layers serve the task that the model was trained for. Those below say more of what a word is.
_DEPTH = 2 / 3
_MOST_TOKENS = 510
_TOKENS_PER_BATCH = 512
_WORD = re.compile(r"\S+")
_PIECE_MARKS = re.compile(r"^(##|[▁Ġ]+)|(?<=^.)(UNK\]|unk>)$")


class EncoderError(SuchlikeError):
    """An encoder cannot be found or used."""


class Encoder:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a model of the Hugging Face hub, which is downloaded once."""
        try:
            from safetensors import SafetensorError
            from tokenizers import Tokenizer

            from suchlike.extraction.prose.bert import ARCHITECTURES, Bert

            folder = _folder(name)
        except ImportError:
            raise EncoderError("An encoder needs the text extra: pip install 'suchlike[text]'") from None
        if absent := [file for file in _FILES if not (folder / file).is_file()]:
            raise EncoderError(f"The encoder {name} has no {' and no '.join(absent)}. Try {SUGGESTED}.")
        try:
            config = json.loads((folder / _CONFIG).read_bytes())
            if config["model_type"] not in ARCHITECTURES:
                raise EncoderError(
                    f"The encoder {name} is of type {config['model_type']}, and not one of "
                    f"{', '.join(ARCHITECTURES)}. Try {SUGGESTED}."
                )
            self.size: int = config["hidden_size"]
            self._most_tokens = min(_MOST_TOKENS, config["max_position_embeddings"] - 4)
            self._model = Bert(folder / _WEIGHTS, config, round(_DEPTH * config["num_hidden_layers"]))
            tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._opening, self._closing = self._tokenizer.encode("").ids
            self._model(np.array([[self._opening, self._closing]]))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise EncoderError(f"The encoder {name} cannot be read ({error}). Download it again.") from error
        self._pieces = lru_cache(1 << 16)(self._cut)

    def encode(self, sentences: Sequence[str]) -> Iterator[tuple[int, Array, Array]]:
        """In any order: a sentence's position, a vector for each token, and where each token ends in it."""
        by_length = defaultdict(list)
        for position, sentence in enumerate(sentences):
            ids, ends = [self._opening], [0]
            for word in _WORD.finditer(sentence):
                pieces, within = self._pieces(word[0])
                ids += pieces
                ends += [word.start() + end for end in within]
            del ids[self._most_tokens :], ends[self._most_tokens :]
            by_length[len(ids) + 1].append((position, [*ids, self._closing], [*ends, len(sentence) + 1]))
        # Sentences of one length need no padding.
        for length, alike in by_length.items():
            step = max(1, _TOKENS_PER_BATCH // length)
            for start in range(0, len(alike), step):
                positions, rows, all_ends = zip(*alike[start : start + step], strict=True)
                yield from zip(positions, self._model(np.array(rows)), np.array(all_ends), strict=True)

    def _cut(self, word: str) -> tuple[list[int], list[int]]:
        """The tokenizer gives no offsets, so a word's pieces share it out by their lengths."""
        ids = self._tokenizer.encode(f" {word}", add_special_tokens=False, encode_special_tokens=True).ids
        ends = np.cumsum([len(_PIECE_MARKS.sub("", piece)) for piece in self._tokenizer.decode_tokens(ids)])
        return ids, np.rint(ends * len(word) / ends.max(initial=1)).astype(int).tolist()


def _folder(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    # Once it is here, the hub is not asked again.
    for is_offline in (True, False):
        try:
            folder = Path(snapshot_download(name, allow_patterns=list(_FILES), local_files_only=is_offline))
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
        else:
            if not is_offline or all((folder / file).is_file() for file in _FILES):
                return folder
    raise EncoderError(f"The encoder {name} is no folder, and cannot be had from the model hub ({cause}).")
