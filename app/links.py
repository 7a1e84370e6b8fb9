"""A link that opens some rules on an exported site, in the form that its `links.js` reads."""

import json
import re
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PurePosixPath

from rulewright.dsl.variants.loading import Request
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.library import is_bundled_source

_LONGEST = 1_200  # characters: a denser code is hard for a phone to read from paper


@dataclass(frozen=True)
class Site:
    """`holds` has the `fingerprints` of the user's files that are on it, if those are known."""

    address: str
    holds: Collection[str] | None = None


def fingerprints(rules: Rules) -> dict[str, str]:
    """Of each text of the user's that the rules read, by its name."""
    texts = compiled_game(rules).archive.texts
    return {
        name: sha256(repr((PurePosixPath(name).name, text)).encode()).hexdigest()[:16]
        for name, text in texts.items()
        if not is_bundled_source(name)
    }


def link_to(rules: Rules, site: Site) -> str:
    """A game of the user's own must be on that site. Raises `ValueError` if no link can do."""
    if not re.fullmatch(r"https?://[^\s#<>]+", site.address):
        raise ValueError(
            f"`{site.address}` is no site's address. It begins with https:// and has no #."
        )
    compiled = compiled_game(rules)
    archive, game = compiled.archive, compiled.ruleset.game.header.span.source.name
    named = (archive.found.get(Request(n), n) for n in (compiled.game, *compiled.variants))
    variants = [name for name in named if name != game]
    absent = [n for n, mark in fingerprints(rules).items() if mark not in (site.holds or ())]
    if site.holds is None:
        of_the_game = {game}
        for request, name in archive.found.items():
            of_the_game.update([name] if request.beside in of_the_game else [])
        absent = [name for name in absent if name not in of_the_game]
    if game in absent:
        raise ValueError(
            "A link holds a house rule, but not a game of your own. "
            "Send its files, or export it as a site."
        )
    own = variants.pop() if variants and variants[-1] in absent else None
    if others := [name for name in absent if name != own]:
        raise ValueError(
            f"A link holds one file of your own, which comes last, so it cannot hold {others[0]}. "
            "Put the house rules in one file, or export a site that has them."
        )
    linked = {
        "game": _listed(game, site),
        "variants": [_listed(name, site) for name in variants],
        "settings": compiled.settings,
        "text": archive.texts[own] if own else "",
    }
    packed = zlib.compress(json.dumps(linked, separators=(",", ":")).encode(), 9)
    return f"{site.address}#rule={urlsafe_b64encode(packed).decode().rstrip('=')}"


def qr_code(link: str) -> str:
    """As an `<svg>`, with no size of its own."""
    import segno

    if len(link) > _LONGEST:
        raise ValueError(
            f"The link has {len(link):,} characters, and a QR code that a phone can read holds "
            f"{_LONGEST:,}. Use Share on the site, or leave out the house rule's examples."
        )
    code = segno.make_qr(link, error="l")
    drawn = code.svg_inline(omitsize=True, light="#fff")
    return drawn.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)


def _listed(name: str, site: Site) -> str:
    """On the site itself a file has its right name. Elsewhere it is taken to be at the top."""
    if is_bundled_source(name):
        return PurePosixPath(name).stem
    return PurePosixPath(name).name if site.holds is None else name
