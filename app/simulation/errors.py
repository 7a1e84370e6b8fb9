"""How a simulation can stop short."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulewright.simulation.public_results import Report


class SimulationError(Exception):
    """A bot, a worker or the cluster failed. `partial` reports any games played until then."""

    partial: "Report | None" = None


class Cancelled(Exception):
    """The caller asked to stop. It never leaves this package."""
