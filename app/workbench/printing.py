"""What the page asks of a worker to print a sheet."""

from rulewright.interpreter.game import Rules
from rulewright.links import Site
from rulewright.sheets import print_sheet
from rulewright.workbench.messages import Message, Refusal
from rulewright.workbench.selection import Selection

_MOST_WARNINGS = 4


class OnSite(Message):
    address: str
    holds: list[str]

    def site(self) -> Site:
        return Site(self.address, self.holds)


class KitChoices(Message):
    """If `only_new`, the kit has just what the game without its house rules lacks."""

    backs: str = "long"
    bleed: float = 0
    low_ink: bool = False
    only_new: bool = False


class Order(Message):
    """With a `site`, the changes carry a link to it."""

    selection: Selection
    sheet: str
    format: str
    paper: str = "a4"
    site: OnSite | None = None
    kit: KitChoices = KitChoices()


def sheet(order: Order) -> tuple[bytes, str, list[str]]:
    """The file, a name for it, and what was left out or cut short."""
    rules, players = order.selection.load_for_players(), order.selection.players
    site = order.site.site() if order.site else None
    try:
        made = print_sheet(
            *(rules, order.sheet, order.format),
            players=players,
            paper=order.paper,
            site=site,
            since=_game_alone(order.selection) if order.kit.only_new else None,
            **order.kit.model_dump(exclude={"only_new"}),
        )
    except ValueError as error:
        raise Refusal(422, str(error)) from None
    name = f"{(rules.name, *rules.variants)[-1]}-{order.sheet}.{order.format}"
    warnings = [warning.message for warning in made.warnings]
    if more := warnings[_MOST_WARNINGS:]:
        warnings[_MOST_WARNINGS:] = [f"There are {len(more)} more, which `rulewright print` lists."]
    return made.data, name, warnings


def _game_alone(selection: Selection) -> Rules:
    """The draft still stands in for its file, which may be the game's own."""
    return Selection(game=selection.stack()[0]).load(*filter(None, [selection.draft]))
