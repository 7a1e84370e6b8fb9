"""What the page asks of a worker to print a sheet."""

from rulewright.links import Site
from rulewright.sheets import print_sheet
from rulewright.workbench.messages import Message, Refusal
from rulewright.workbench.selection import Selection


class OnSite(Message):
    address: str
    holds: list[str]

    def site(self) -> Site:
        return Site(self.address, self.holds)


class Order(Message):
    """With a `site`, the changes carry a link to it."""

    selection: Selection
    sheet: str
    format: str
    paper: str = "a4"
    site: OnSite | None = None


def sheet(order: Order) -> tuple[bytes, str]:
    """The file, and a name for it."""
    rules, players = order.selection.load_for_players(), order.selection.players
    site = order.site.site() if order.site else None
    try:
        made = print_sheet(
            rules, order.sheet, order.format, players=players, paper=order.paper, site=site
        )
    except ValueError as error:
        raise Refusal(422, str(error)) from None
    return made.data, f"{(rules.name, *rules.variants)[-1]}-{order.sheet}.{order.format}"
