"""What the page asks of a worker to print a sheet."""

from rulewright.api import require_players
from rulewright.interpreter.game import Rules, RulesMaker
from rulewright.sheets import print_sheet
from rulewright.workbench.messages import Message, Refusal
from rulewright.workbench.selection import Selection


class Order(Message):
    selection: Selection
    sheet: str
    format: str
    paper: str = "a4"


def sheet(order: Order) -> tuple[bytes, str]:
    """The file, and a name for it."""
    rules, players = seated(order.selection), order.selection.players
    try:
        made = print_sheet(rules, order.sheet, order.format, players=players, paper=order.paper)
    except ValueError as error:
        raise Refusal(422, str(error)) from None
    return made.data, f"{(rules.name, *rules.variants)[-1]}-{order.sheet}.{order.format}"


def seated(selection: Selection, make: RulesMaker = Rules) -> Rules:
    """The rules, if they are for the selection's number of players."""
    rules = selection.load(make=make)
    if selection.players is not None:
        require_players(rules, selection.players)
    return rules
