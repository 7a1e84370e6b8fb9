"""Finding the seats that the rules play themselves."""

from rulewright.dsl import typed
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.lowering.simplify import Simplifier, constant_items


def automa_seats(simplify: Simplifier) -> dict[int, str]:
    """By seat, the strategy that plays it. Seats that are not in play are left out."""
    seated: dict[int, typed.Automa] = {}
    for automa in simplify.program.each(typed.Automa):
        if automa.when and not simplify.known(automa.when.code, "Whether an automa plays").value:
            continue
        if (seats := constant_items(simplify(automa.seats.code))) is None:
            message = "An automa's seat must be known before play."
            hint = "Write a seat such as `p2`, a list of them, or `last(players)`."
            raise fault("not-constant", message, automa.seats.span, hint)
        for seat in seats:
            if (first := seated.setdefault(seat, automa)) is not automa:
                message = f"With {simplify.players} players, two automas would play seat {seat}."
                hint, related = "Give each a seat of its own.", [("the other", first.span)]
                raise fault("seat-taken", message, automa.seats.span, hint, related)
    return {seat: automa.name for seat, automa in seated.items()}
