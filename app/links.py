"""A link that opens some rules on an exported site, in the form that its `links.js` reads."""

import json
import re
import zlib
from base64 import urlsafe_b64encode
from pathlib import PurePosixPath

from rulewright.dsl.variants.loading import Request
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.library import bundled

_LONGEST = 1_200  # characters: a denser code is hard for a phone to read from paper


def link_to(rules: Rules, site: str) -> str:
    """A game of the user's own must be on that site. Raises `ValueError` if no link can do."""
    if not re.fullmatch(r"https?://[^\s#<>]+", site):
        raise ValueError(f"`{site}` is no site's address. It begins with https:// and has no #.")
    compiled = compiled_game(rules)
    archive, game = compiled.archive, compiled.ruleset.game.header.span.source.name
    named = (archive.found.get(Request(n), n) for n in (compiled.game, *compiled.variants))
    variants = [name for name in named if name != game]
    own = variants.pop() if variants and not _is_bundled(variants[-1]) else None
    others = [name for name in variants if not _is_bundled(name)]
    others += [
        name
        for request, name in archive.found.items()
        if request.beside == own and name != game and not _is_bundled(name)
    ]
    if others:
        raise ValueError(
            f"A link holds one file of your own, which comes last, so it cannot hold {others[0]}. "
            "Put the house rules in one file, or export a site that has them."
        )
    linked = {
        "game": _listed(game),
        "variants": [*map(_listed, variants)],
        "settings": compiled.settings,
        "text": archive.texts[own] if own else "",
    }
    packed = zlib.compress(json.dumps(linked, separators=(",", ":")).encode(), 9)
    return f"{site}#rule={urlsafe_b64encode(packed).decode().rstrip('=')}"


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


def _is_bundled(name: str) -> bool:
    return name.startswith("rulesets/") and PurePosixPath(name).stem in bundled()


def _listed(name: str) -> str:
    return PurePosixPath(name).stem if _is_bundled(name) else PurePosixPath(name).name
