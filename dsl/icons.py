"""The icons of game-icons.net. The build fetches them, and an installation may lack them."""

import json
import re
import sys
from functools import cache
from pathlib import Path

CREDIT = "Icons by Lorc, Delapouite and others at game-icons.net, under CC BY 3.0."
MISSING = (
    "The icons are missing, so words stand in for them. They come from the npm package "
    "@iconify-json/game-icons: install Rulewright again when npm can be reached."
)
FILE = Path(__file__).parent / "vendor" / "game-icons" / "icons.json"
_NAME = re.compile(r"[a-z0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*")


@cache
def bodies() -> dict[str, str]:
    """By name, what goes inside an `<svg viewBox="0 0 512 512">`. It fills with `currentColor`."""
    if not FILE.is_file():
        return {}
    found = json.loads(FILE.read_bytes())
    drawn = {name: icon["body"] for name, icon in found["icons"].items()}
    return drawn | {name: drawn[alias["parent"]] for name, alias in found["aliases"].items()}


def installed() -> bool:
    return bool(bodies())


def body(name: str) -> str | None:
    """An exported site starts with most bodies left empty, and fetches them if one is wanted."""
    if sys.platform == "emscripten" and bodies().get(name) == "":
        from rulewright_browser import fetchNow

        bodies().update(json.loads(fetchNow("python/all-icons.json").to_bytes()))
    return bodies().get(name)


def could_be(name: str) -> bool:
    """Whether it is an icon's name. With none installed, whatever looks like one may be."""
    return name in bodies() if installed() else bool(_NAME.fullmatch(name))


def svg(name: str, colour: str) -> str:
    drawn = (body(name) or "").replace("currentColor", colour)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 512 512">{drawn}</svg>'
