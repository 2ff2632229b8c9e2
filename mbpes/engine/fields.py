"""Records held by column, which become dictionaries or JSON without a detour through the other."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from mbpes.engine.arrays import Floats, objects

to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode

Pieces = list[str | Sequence[str]]
"""Text that every record has, or a text for each."""


class Cells(NamedTuple):
    """A value for each record, and what makes it plain."""

    cells: Sequence[Hashable]
    plain: Callable[[Any], object] = lambda cell: cell


class Numbers(NamedTuple):
    """A dictionary for each record, from [name, record], or from [name, item, record] for lists."""

    names: Sequence[str]
    numbers: Floats


class Sometimes(NamedTuple):
    """A field that only some records have. It is never the first."""

    field: Field
    present: Sequence[bool]


Field = Cells | Numbers | Sometimes | Mapping[str, "Field"]


def plain_values(field: Field, count: int) -> list[Any]:
    if isinstance(field, Cells):
        return list(map(field.plain, field.cells))
    if isinstance(field, Numbers):
        rows = np.moveaxis(field.numbers, -1, 0).tolist()
        return [dict(zip(field.names, row, strict=True)) for row in rows]
    if isinstance(field, Sometimes):
        return plain_values(field.field, count)
    records: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, part in field.items():
        present = part.present if isinstance(part, Sometimes) else repeat(True)
        for record, value, has in zip(records, plain_values(part, count), present, strict=False):
            if has:
                record[name] = value
    return records


def json_texts(field: Field, count: int) -> Iterator[str]:
    """What `to_json` makes of each plain value. Each distinct cell or number is spelt once."""
    return _joined(_pieces(field, count), count)


def _joined(pieces: Pieces, count: int) -> Iterator[str]:
    columns = (repeat(each, count) if isinstance(each, str) else each for each in pieces)
    return map("".join, zip(*columns, strict=True))


def _pieces(field: Field, count: int) -> Pieces:
    if isinstance(field, Cells):
        if field.plain is int:  # Row numbers, of which no two are alike.
            return [list(map(str, field.cells))]
        return [list(map(cache(lambda cell: to_json(field.plain(cell))), field.cells))]
    if isinstance(field, Numbers):
        return _number_pieces(field)
    if isinstance(field, Sometimes):
        return _pieces(field.field, count)
    pieces: Pieces = []
    for name, part in field.items():
        entry = [f"{', ' if pieces else ''}{to_json(name)}: ", *_pieces(part, count)]
        if isinstance(part, Sometimes):
            texts = zip(_joined(entry, count), part.present, strict=True)
            entry = [[text if has else "" for text, has in texts]]
        pieces += entry
    return ["{", *pieces, "}"]


def _number_pieces(field: Numbers) -> Pieces:
    pieces: Pieces = []
    for name, numbers in zip(field.names, field.numbers, strict=True):
        distinct, codes = np.unique(numbers, return_inverse=True)
        spelt = objects(to_json(distinct.tolist())[1:-1].split(", "))
        texts = spelt[codes.reshape(numbers.shape)].tolist()
        pieces.append(f"{', ' if pieces else ''}{to_json(name)}: ")
        pieces += [texts] if numbers.ndim == 1 else ["[", *_separated(texts), "]"]
    return ["{", *pieces, "}"]


def _separated(items: Iterable[Sequence[str]]) -> Pieces:
    return [piece for item in items for piece in (", ", item)][1:]
