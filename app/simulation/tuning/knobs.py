"""The settings and table cells that `tune` may change, and the variant that changes them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice

from rulewright.dsl.diagnostics import suggestion
from rulewright.dsl.pipeline import as_rules_text
from rulewright.interpreter.game import Rules, compiled_game

MOST_KNOBS, MOST_VALUES = 6, 10_000
TUNED = "# These numbers were tuned for"
_MOST_WORDS = 50  # values that are not numbers have no order, so each must be tried


@dataclass(frozen=True)
class Knob:
    """A setting's `name`, or a cell's as `row.column`. Numbers are in rising order."""

    name: str
    values: tuple[str, ...]
    is_ordered: bool


def knobs_of(rules: Rules, vary: Mapping[str, Iterable[object]]) -> list[Knob]:
    if not 0 < len(vary) <= MOST_KNOBS:
        raise ValueError(f"Name from 1 to {MOST_KNOBS} settings or cells to vary.")
    knobs = []
    for name, values in vary.items():
        _require_known(rules, name)
        texts = list(dict.fromkeys(map(as_rules_text, islice(values, MOST_VALUES + 1))))
        is_ordered = all(text.removeprefix("-").isdecimal() for text in texts)
        if not 0 < len(texts) <= (most := MOST_VALUES if is_ordered else _MOST_WORDS):
            raise ValueError(f"`{name}` needs from 1 to {most:,} values to try.")
        knobs.append(Knob(name, tuple(sorted(texts, key=int) if is_ordered else texts), is_ordered))
    return knobs


def _require_known(rules: Rules, name: str) -> None:
    game, (row, dot, column) = compiled_game(rules), name.partition(".")
    if not dot and name not in (settings := game.program.settings):
        hint = suggestion(name, settings, "Choose from") if settings else ""
        raise ValueError(f"There is no setting `{name}`. {hint} A cell is `row.column`.")
    if dot and row not in (rows := game.program.rows):
        raise ValueError(f"There is no row of pieces `{row}`. {suggestion(row, rows)}".strip())
    columns = ["copies", *(each.rpartition(".")[2] for each in rows[row].values)] if dot else []
    if dot and column not in columns:
        hint = suggestion(column, columns, "Choose from")
        raise ValueError(f"`{row}` has no column `{column}`. {hint}")


def free_name(rules: Rules, wanted: str) -> str:
    taken = {unit.name for unit in compiled_game(rules).ruleset.units}
    return next(name for n in count(1) if (name := wanted + f"_{n}" * (n > 1)) not in taken)


def variant_text(rules: Rules, name: str, values: Mapping[str, str], aims: Sequence[str]) -> str:
    """It is laid over the same variants, and keeps any other settings that were changed."""
    game = compiled_game(rules)
    base, *variants = (unit.name for unit in game.ruleset.units)
    beneath = f" with {', '.join(variants)}" if variants else ""
    lines = ["language 1", f'variant {name} "Tuned" of {base}{beneath}']
    lines += [f"{TUNED} {' and '.join(aims)}.", ""]
    cells: dict[str, dict[str, str]] = {}
    for knob, value in {**game.settings, **values}.items():
        row, dot, column = knob.partition(".")
        if dot:
            cells.setdefault(row, {"name": row})[column] = value
        else:
            lines.append(f"set {knob} = {value}")
    for row, changed in cells.items():
        widths = [max(map(len, pair)) for pair in changed.items()]
        lines += [""] * bool(lines[-1]) + [f"change pieces {game.program.rows[row].kind.name}:"]
        for texts in (changed, changed.values()):
            lines.append(f"  | {' | '.join(map(str.ljust, texts, widths))} |")
    return "\n".join(lines) + "\n"


def with_variant(rules: Rules, name: str, text: str) -> Rules:
    game, file = compiled_game(rules), f"<{name}>"
    library = game.archive.sealed()
    library.texts = library.texts | {file: text}
    return Rules(library, game.game, (*game.variants, file))
