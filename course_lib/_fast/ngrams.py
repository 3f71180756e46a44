"""Count n-grams with NumPy.

Each token becomes a four-byte id as it is read, so no token list is kept. An n-gram is then a pair of ids, its
first n - 1 tokens and its last, and its name is built once for all its occurrences.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse


class Ngrams(NamedTuple):
    """Every occurrence of the n-grams of one length."""

    names: np.ndarray  # each distinct n-gram, as a string
    ids: np.ndarray  # for each occurrence, its place in `names`
    rows: np.ndarray  # for each occurrence, its document, in rising order


def find_ngrams(documents: Iterable[Iterable[str]], shortest: int, longest: int) -> tuple[list[Ngrams], int]:
    """Return the n-grams of each length in lists of tokens, and the number of lists."""
    unigrams, n_documents = _read(documents)
    words, tokens, rows = unigrams
    found = [unigrams]
    last = np.arange(len(tokens), dtype=np.int32)  # where each occurrence ends
    continues = np.append(rows[1:] == rows[:-1], False)  # whether a token has a next one in its document
    for _ in range(1, longest):
        shorter = found[-1]
        extends = continues[last]
        last = last[extends] + 1
        pairs, ids = _distinct(shorter.ids[extends].astype(np.int64) * len(words) + tokens[last])
        names = shorter.names[pairs // len(words)] + (" " + words)[pairs % len(words)]
        found.append(Ngrams(names, ids, rows[last]))
    return found[shortest - 1 :], n_documents


def choose_columns(found: list[Ngrams], min_count: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the sorted names that occur `min_count` times or more, and for each length its names' columns, or -1."""
    # Each length's names are all but sorted already, and the stable sort merges such runs quickly.
    names, places = _distinct(np.concatenate([ngrams.names for ngrams in found]), kind="stable")
    totals = np.bincount(places, weights=np.concatenate([np.bincount(ngrams.ids) for ngrams in found]))
    kept = totals >= min_count
    columns = np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, -1)[places]
    return names[kept], np.split(columns, np.cumsum([len(ngrams.names) for ngrams in found[:-1]], dtype=int))


def count_matrix(found: list[Ngrams], columns: list[np.ndarray], shape: tuple[int, int]) -> sparse.csr_matrix:
    """Count each n-gram in its document's row and its own column, leaving out those whose column is -1."""
    total = sparse.csr_matrix(shape, dtype=np.int32)
    for ngrams, column_of in zip(found, columns):
        indices = column_of[ngrams.ids]
        known = indices >= 0
        starts = np.searchsorted(ngrams.rows[known], np.arange(shape[0] + 1, dtype=np.int32))
        part = sparse.csr_matrix((np.ones(starts[-1], dtype=np.int32), indices[known], starts), shape=shape)
        part.sum_duplicates()
        total += part
    total.data = total.data.astype(np.int64)
    return total


def _read(documents: Iterable[Iterable[str]]) -> tuple[Ngrams, int]:
    id_of: defaultdict[str, int] = defaultdict(count().__next__)  # a new word takes the next id
    stream, lengths = array("i"), []
    for tokens in documents:
        ids = list(map(id_of.__getitem__, tokens))
        stream.fromlist(ids)
        lengths.append(len(ids))
    for word in id_of:
        if not isinstance(word, str):
            raise TypeError(f"The tokenizer must return a list of strings, but one token is {word!r:.40}.")
    words, rank = _distinct(np.array(list(id_of), dtype=object), kind="stable")
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return Ngrams(words, rank[np.asarray(stream)], rows), len(lengths)


def _distinct(values: np.ndarray, kind: Literal["stable"] | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Do as `np.unique(values, return_inverse=True)` does, in about half the memory."""
    order = np.argsort(values, kind=kind)
    values = values[order]
    is_new = np.ones(len(values), dtype=bool)
    is_new[1:] = values[1:] != values[:-1]
    places = np.empty(len(values), dtype=np.int32)
    places[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return values[is_new], places
