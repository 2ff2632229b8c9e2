"""Refusing a table in which several assets may go by one name: the last sampled would hide them."""

import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, groupby, pairwise

import numpy as np

from mbpes.engine.arrays import Floats
from mbpes.fleet.names import QUALIFIERS
from mbpes.fleet.samples import Samples
from mbpes.fleet.series import Series
from mbpes.tables.errors import TableError
from mbpes.tables.names import key, keys, words
from mbpes.tables.options import Wanted
from mbpes.tables.table import Table

SHEET = "@sheet"
"""What `--map site=` calls the name of each row's sheet."""

_FEW_ROWS = 3
_OF_SAMPLES = keys(
    """lab, laboratory, sampler, sampled, sample, sampling, by, analyst, analysed, analyzed, tester,
    technician, engineer, operator, inspector, remark, remarks, comment, comments, note, notes,
    reason, report, job, order, syringe, bottle, container, method, instrument, weather, season,
    status, condition, result, diagnosis, fault, label, conclusion, recommendation, action, date,
    state, finding, outcome, health, alarm, severity, truth, expected, actual,
    time, flag, source, file, laboratorio, muestra, muestreo, muestreador, amostra, amostragem,
    amostrador, coletor, analista, tecnico, operador, responsable, responsavel, por, observacion,
    observaciones, observacao, observacoes, obs, comentario, comentarios, nota, notas, motivo,
    informe, laudo, relatorio, metodo, clima, estado, condicion, condicao, resultado, diagnostico,
    fecha, data, hora"""
)
_OF_SAMPLES_IN_CHINESE = re.compile(
    "备注|说明|人|员|实验室|试验|化验|检测|样|报告|原因|结论|结果|意见|状态|故障|天气|仪器|日期|时间"
)
_PLACES = re.compile("point|compartment|tank|punto|ponto|部位|位置")
_NUMBERING = re.compile(r"\b(?:no|nr|n|number|numero|id|code|codigo|tag|bay|unit)\b|号")
_FIGURES = re.compile(r"[<>≤≥]?[-+\d.,:/%\s]*(?:[eE][-+]?\d+)?")
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-./_]\d\d?)*年?|\d+[月日]|第?.季度|\b[qh][1-4]\b|^\d\d?$"
    r"|^(?:sheet|hoja|planilha|plan|folha|工作表) ?\d+$"
    r"|\b(?:jan(?:uary|eiro)?|feb(?:ruary|rero)?|fev(?:ereiro)?|mar(?:ch|zo|ço)?|apr(?:il)?"
    r"|abr(?:il)?|mayo?|maio?|jun(?:e|io|ho)?|jul(?:y|io|ho)?|aug(?:ust)?|ago(?:sto)?|ene(?:ro)?"
    r"|sept?(?:i?embre|ember)?|set(?:embro)?|oct(?:ober|ubre)?|out(?:ubro)?|nov(?:ember|iembre"
    r"|embro)?|dec(?:ember)?|dic(?:iembre)?|dez(?:embro)?)\b"
)


def may_tell_apart(header: str, texts: Collection[str]) -> bool:
    """Whether a column could say whose a sample is, and not who took it or what was measured."""
    said = " ".join(words(header))
    of_samples = _OF_SAMPLES.intersection(words(header)) or _OF_SAMPLES_IN_CHINESE.search(said)
    if of_samples and not _PLACES.search(said):
        return False
    in_words = sum(not _FIGURES.fullmatch(text) for text in texts)
    return 2 * in_words > len(texts) or bool(_NUMBERING.search(said))


def free_role(used: Collection[str], mapping: Sequence[str]) -> str | None:
    """The role that a doubtful column could take; None if the assets are told apart for sure."""
    declined = {key(entry.strip().removesuffix("=")) for entry in mapping}
    role = "serial" if "site" in used else "site"
    return None if "serial" in used or role in declined else role


def settling(role: str, column: str) -> str:
    return (
        f"If it tells assets apart, give --map {shlex.quote(f'{role}={column}')}; "
        f"if not, --map {role}="
    )


def refuse_namesakes(table: Table, wanted: Wanted, samples: Samples, role: str) -> None:
    units = [unit.tolist() for unit in Series(samples).units() if len(unit) > 1]
    roles = ("asset", *QUALIFIERS)
    naming = {key(name) for each in roles for name in (each, *wanted.extra.get(each, ()))}
    for header, texts in samples.details.items():
        is_sheet, names_assets = header == table.sheet_header, key(header) in naming
        if header in table.used or (is_sheet and role != "site"):
            continue
        distinct = set(texts)
        numbers_rows = len(distinct) == len(texts) > _FEW_ROWS
        is_doubtful = may_tell_apart(header, distinct - {""})
        if not (is_sheet or names_assets or is_doubtful):
            continue
        given = ([at for at in unit if texts[at]] for unit in units)
        split = [unit for unit in given if len({texts[at] for at in unit}) > 1]
        signs = chain(
            _changes(split, texts) if names_assets else (),
            _changes(split, _subjects(texts)) if is_sheet else (),
            _twins(samples, split, texts) if is_sheet or names_assets or not numbers_rows else (),
            _one_sample_each(units, texts) if split and is_doubtful and not is_sheet else (),
        )
        if pair := next(signs, None) or _interleaved(samples, split, texts):
            first, second = (texts[at] for at in pair)
            column = "the sheet" if is_sheet else f"column {header!r}"
            raise TableError(
                f"{table.name}: {samples.assets[pair[0]]} may be more than one asset, as {column} "
                f"is {first!r} for some of its samples and {second!r} for others. "
                + settling(role, SHEET if is_sheet else header)
            )


def _subjects(sheets: Sequence[str]) -> list[tuple[str, ...]]:
    """Sheets whose names differ only in a year or a month continue each other."""
    subjects = {sheet: words(_PERIOD.sub(" ", sheet.casefold())) for sheet in set(sheets)}
    return [subjects[sheet] for sheet in sheets]


def _changes(units: list[list[int]], texts: Sequence[object]) -> Iterator[tuple[int, int]]:
    return ((a, b) for unit in units for a, b in pairwise(unit) if texts[a] != texts[b])


def _one_sample_each(units: list[list[int]], texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Wherever the column varies within a name, every sample has a value of its own."""
    subjects = _subjects(texts)
    if 2 * len(set(subjects)) > len(texts):  # Then its figures are likely to number the samples.
        subjects = [tuple(filter(str.isalpha, "".join(each))) for each in subjects]
    varied = [(unit, {subjects[at] for at in unit} - {()}) for unit in units]
    varied = [(unit, values) for unit, values in varied if len(values) > 1]
    if varied and all(len(values) == len(unit) for unit, values in varied):
        yield from _changes([varied[0][0]], subjects)


def _twins(
    samples: Samples, units: list[list[int]], texts: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """Samples of one moment that differ in the column, and in what was measured."""
    taken_at, values = samples.taken_at, samples.cases.values
    for unit in units:
        for a, b in pairwise(unit):
            is_twin = taken_at[a] and taken_at[a] == taken_at[b] and texts[a] != texts[b]
            if is_twin and not np.array_equal(values[:, a], values[:, b], equal_nan=True):
                yield a, b


def _interleaved(
    samples: Samples, units: list[list[int]], texts: Sequence[str]
) -> tuple[int, int] | None:
    """The column's values come round in turn, or each has a much steadier series than the whole."""
    woven = [unit for unit in units if samples.taken_at[unit[0]] and _returns(unit, texts)]
    if not woven:
        return None
    steps = [pair for unit in woven for pair in pairwise(unit)]
    apart = (pair for unit in woven for pair in pairwise(sorted(unit, key=texts.__getitem__)))
    own_steps = [(a, b) for a, b in apart if texts[a] == texts[b]]
    levels = np.arcsinh(samples.cases.values)
    is_steadier = 2 * _mean_step(levels, own_steps) < _mean_step(levels, steps)
    if is_steadier or all(_in_rounds([texts[at] for at in unit]) for unit in woven):
        return next(_changes(woven, texts))
    return None


def _returns(unit: list[int], texts: Sequence[str]) -> bool:
    """Whether the column goes back to an earlier value, and then does so again."""
    runs = [text for text, _ in groupby(texts[at] for at in unit)]
    return len(runs) - len(set(runs)) >= 2


def _in_rounds(texts: list[str]) -> bool:
    size = len(set(texts))
    rounds = (texts[start : start + size] for start in range(0, len(texts), size))
    return all(len(set(each)) == len(each) for each in rounds)


def _mean_step(levels: Floats, pairs: list[tuple[int, int]]) -> float:
    before, after = np.array(pairs).T
    return float(np.nansum(np.abs(levels[:, after] - levels[:, before]))) / len(pairs)
