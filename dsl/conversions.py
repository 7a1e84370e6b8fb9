"""Where a value of one type may stand for another."""

from collections.abc import Iterable
from typing import Protocol

from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op, blank, every, filtered, test
from rulewright.dsl.graph.types import NOTHING_TYPE, YES_NO, Type
from rulewright.dsl.source import Span


class Temporaries(Protocol):
    def temporary(self, type_: Type, span: Span) -> Expr: ...


def convert(context: Temporaries, value: Expr, wanted: Type) -> Expr:
    """One value serves as a list of one, a piece as its name, and a name as its copies."""
    given = value.type
    if given == wanted:
        checked = given.optional and given.is_plain and not wanted.optional
        return Expr(Op.REQUIRE, given.element, value.span, (value,)) if checked else value
    if given.base == "nothing" and (wanted.many or given == NOTHING_TYPE):
        if wanted.many:
            return blank(wanted, value.span)
        if wanted.optional or not (wanted.is_plain or wanted.base == "text"):
            return value.as_type(wanted.maybe)
    elif (given.base, wanted.base) == ("name", "piece") and given.of == wanted.of:
        copies = _copies(context, value)
        if wanted.many:
            return copies
        if not given.many:
            return Expr(Op.ONLY, wanted, value.span, (copies,))
    elif (given.base, wanted.base) == ("piece", "name") and given.of == wanted.of:
        if wanted.many or not given.many:
            return convert(context, _names(context, value), wanted)
    elif wanted.many and given == wanted.element:
        return Expr(Op.LIST, wanted, value.span, (value,))
    raise mismatch(value, str(wanted), wanted)


def mismatch(value: Expr, needed: str, wanted: Type | None = None, hint: str = "") -> RulesError:
    shown = value.span.text
    if wanted and value.type == wanted.listed:
        hint = f"For one of them, write `first({shown})`."
    elif wanted == YES_NO:
        ending = "is not nothing" if value.type.base != "number" else "> 0"
        model_test = f"not empty({shown})" if value.type.many else f"{shown} {ending}"
        hint = f"Write a test, such as `{model_test}`."
    elif wanted and wanted.base == "number" and value.type.many:
        hint = f"For how many there are, write `count({shown})`."
    message = f"This needs {needed}, but `{shown}` is {value.type}."
    return fault("wrong-type", message, value.span, hint)


def common_type(*values: Expr) -> Type:
    """The type that all the values convert to, where there is one; else that of the first."""
    given = [value.type for value in values]
    real = [type_ for type_ in given if type_.base != "nothing"] or given
    chosen = next((type_ for type_ in real if type_.base == "piece"), real[0])
    many = any(type_.many for type_ in given)
    optional = not many and any(type_.optional or type_.base == "nothing" for type_ in given)
    return Type(chosen.base, chosen.of, many, optional)


def as_list(context: Temporaries, value: Expr) -> Expr:
    """A list as it is, a row's name as all its copies, and any other value as a list of one."""
    if value.type.many:
        return value
    if value.type.base == "name":
        return _copies(context, value)
    if value.type.base == "text":
        raise mismatch(value, "a list")
    return convert(context, value, value.type.listed)


def as_pieces(context: Temporaries, value: Expr) -> Expr:
    if value.type.base not in ("piece", "name"):
        raise mismatch(value, "pieces")
    return convert(context, value, Type("piece", value.type.of, many=True))


def as_piece(context: Temporaries, value: Expr) -> Expr:
    if value.type.base not in ("piece", "name"):
        raise mismatch(value, "a piece")
    return convert(context, value, Type("piece", value.type.of))


def row_of(piece: Expr) -> Expr:
    return Expr(Op.READ, Type("name", piece.type.of), piece.span, (piece,), name=model.ROW)


def rows_named(rows: Iterable[str], kind: str, span: Span) -> Expr:
    name = Type("name", kind)
    named = tuple(Expr(Op.ROW_NAMED, name, span, name=row) for row in rows)
    return Expr(Op.LIST, name.listed, span, named)


def _names(context: Temporaries, pieces: Expr) -> Expr:
    """Unlike `.name`, this lets `nothing` through, so `card is ace` is safe for any `card`."""
    item = context.temporary(pieces.type.element, pieces.span)
    row = row_of(item)
    if pieces.type.many:
        return Expr(Op.MAP, row.type.listed, pieces.span, (pieces, row), item.value)
    nothing = blank(row.type, pieces.span)
    safe = Expr(Op.IF, row.type, pieces.span, (test(Op.EQUAL, item, nothing), nothing, row))
    return Expr(Op.LET, row.type, pieces.span, (pieces, safe), item.value)


def _copies(context: Temporaries, names: Expr) -> Expr:
    item = context.temporary(Type("piece", names.type.of), names.span)
    matches = test(Op.CONTAINS if names.type.many else Op.EQUAL, names, row_of(item))
    return filtered(every(item.type, names.span), item, matches)
