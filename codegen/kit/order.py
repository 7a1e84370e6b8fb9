"""What is asked of a kit. It stands apart so that it can be named without importing the rest."""

from dataclasses import dataclass

BACKS = ("long", "short", "fold", "none")
MOST_BLEED = 10


@dataclass(frozen=True)
class Order:
    """`backs` is the edge on which a two-sided printer turns the paper, or `fold`, or `none`."""

    only: tuple[str, ...] = ()
    backs: str = "long"
    bleed: float = 0
    low_ink: bool = False
