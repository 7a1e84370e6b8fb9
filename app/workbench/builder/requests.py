"""Each thing that the builder's page can ask, by name: its message, and what answers it."""

from collections.abc import Callable
from typing import Any

from rulewright.workbench.builder import building, cards, doubts, offers, showing
from rulewright.workbench.messages import Json

REQUESTS: dict[str, tuple[type[building.Work], Callable[[Any], Json]]] = {
    "build": (building.Building, building.build),
    "account": (building.Work, building.account),
    "doubts": (building.Work, doubts.doubts),
    "remove": (building.Work, building.remove),
    "settings": (building.Work, building.keep_settings),
    "offers": (offers.Click, offers.offers),
    "cards": (cards.Cards, cards.cards),
    "show": (showing.Showing, showing.show),
    "keep": (showing.Showing, showing.keep),
}
