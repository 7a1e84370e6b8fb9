"""Faces and backs as the data that `faces.typ` draws."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from rulewright.codegen.escaping import printable
from rulewright.codegen.kit.pieces import Piece
from rulewright.codegen.looks import colours
from rulewright.codegen.looks.catalogue import Looks
from rulewright.codegen.looks.drawing import edges_svg
from rulewright.codegen.looks.model import Fact, Runs, Sign
from rulewright.codegen.printing.document import Line

Spec = dict[str, Any]

_PIXELS_IN_A_MILLIMETRE = 300 / 25.4
_MOST_PIXELS = 3500
_MOST_LETTERS = 20_000  # more than any piece can hold, which spares the typesetter the rest
_LONGEST_WORD = 11  # ems. A longer one may break anywhere.
_BANDED_FROM = 38  # millimetres
DIE_TAB = 6


class Specs:
    """`icons` and `pictures` gather what the specs name. Equal specs draw alike."""

    def __init__(self, looks: Looks, low_ink: bool = False) -> None:
        self._looks, self._low_ink = looks, low_ink
        self.icons: set[str] = set()
        self.pictures: dict[str, tuple[str, int]] = {}  # by file: the picture, and its pixels

    def front(self, piece: Piece, *, is_place: bool = False) -> Spec:
        face, owner = piece.face, piece.owner
        is_flat = is_place or face.shape not in ("card", "tile") or bool(face.edges)
        is_small = face.shape != "card" and min(face.width, face.height) < _BANDED_FROM
        is_owners = bool(owner and (is_flat or is_small))
        colour = owner.colour if owner and is_owners else face.colour
        ground = colours.tint_of(colour, 0.6) if is_owners else face.tint
        paragraphs = [self._paragraph("", runs) for runs in face.text]
        paragraphs += self._lines(piece.lines)
        facts = [self.runs(_as_listed(fact)) for fact in face.facts]
        art_side = max(face.width, face.height * (0.7 if face.title else 1))
        spec = {
            "draw": "die" if face.shape == "die" else "face",
            "shape": face.shape,
            "w": face.width,
            "h": face.height,
            "banded": bool(face.title) and not (is_flat or is_small),
            "band": colours.LIGHT if self._low_ink else colour,
            "ink": colours.DARK if self._low_ink else colours.ink_on(colour),
            "ground": colours.LIGHT if self._low_ink else ground,
            "accent": colours.on_white(colour),
            "low-ink": self._low_ink,
            "title": self.runs(self._looks.runs(face.title)),
            "subtitle": self.runs([face.subtitle]),
            "slots": {slot: [*map(self._fact, held)] for slot, held in face.slots.items()},
            "icon": self.icon(face.icon),
            "pips": face.pips,
            "picture": self._picture(face.picture, art_side),
            "facts": facts,
            "text": _capped(paragraphs),
            "edges": edges_svg(face, low_ink=self._low_ink) if face.edges else "",
            "faces": [self.runs(runs) for runs in face.faces],
            "owner": owner and self.chip(owner),
            "label": self.runs([face.label]),
            "letters": len(face.title),
            "initial": next(filter(str.isalpha, face.label.removeprefix("The ")), "").upper(),
            "players": piece.players,
            "mark": printable(piece.house_rule)[:60],
        }
        if owner and not any(spec[part] for part in ("title", "slots", "icon", "picture")):
            named = self._fact(Fact("", "", (owner.word,)))
            spec |= {"slots": {"middle": [named]}, "owner": None}
        if face.shape == "die":
            spec |= {"side": face.width, "w": 3 * face.width + 2 * DIE_TAB}
            spec["h"] = 4 * face.width + DIE_TAB
        return spec | {
            "widest": {part: _widest(spec[part]) for part in ("title", "label", "facts", "text")}
        }

    def back(self, piece: Piece) -> Spec | None:
        if not (back := piece.face.back):
            return None
        plain, words = self._low_ink, self.runs([back.text])
        return {
            "draw": "back",
            "shape": back.shape,
            "w": back.width,
            "h": back.height,
            "ground": colours.LIGHT if plain else back.colour,
            "ink": colours.on_white(back.colour) if plain else back.ink,
            "low-ink": plain,
            "icon": self.icon(back.icon),
            "picture": "" if plain else self._picture(back.picture, max(back.width, back.height)),
            "text": words,
            "widest": _widest(words),
        }

    def chip(self, sign: Sign) -> Spec:
        """A word on its own colour."""
        fill = colours.LIGHT if self._low_ink else sign.colour
        ink = colours.on_white(sign.colour) if self._low_ink else colours.ink_on(fill)
        return {"word": _breakable(sign.word[:40]), "fill": fill, "ink": ink}

    def icon(self, name: str) -> str:
        self.icons |= {name} - {""}
        return name

    def runs(self, runs: Sequence[str | Sign]) -> list[str | Spec]:
        found: list[str | Spec] = []
        for before, run in zip(("", *runs), runs, strict=False):
            if isinstance(run, Sign) and run.icon:
                colour = run.colour and colours.on_white(run.colour)
                found.append({"icon": self.icon(run.icon), "colour": colour})
            elif isinstance(run, Sign):
                found.append(" " * isinstance(before, Sign) + _breakable(run.word))
            elif run:
                found.append(_breakable(run[:_MOST_LETTERS]))
        return found

    def _fact(self, fact: Fact) -> Spec:
        """A choice speaks for itself, but a number needs its label."""
        is_choice = any(isinstance(run, Sign) for run in fact.runs)
        value = self.runs(fact.runs or [fact.label])
        label = self.runs([fact.label] if fact.runs and not is_choice else [])
        icon = self.runs([Sign("", fact.icon, fact.colour)] if fact.icon else [])
        return {"icon": icon, "value": value, "label": label, "widest": _widest(value)}

    def _paragraph(self, lead: str, runs: Runs, depth: int = 0) -> Spec:
        return {"lead": self.runs([lead]), "runs": self.runs(runs), "depth": min(depth, 3)}

    def _lines(self, lines: Sequence[Line], depth: int = 0) -> Iterator[Spec]:
        for line in lines:
            lead = f"{line.heading} " if line.title else ""
            yield self._paragraph(lead, self._looks.runs(line.text), depth)
            yield from self._lines(line.lines, depth + 1)

    def _picture(self, name: str, side: float) -> str:
        """A file is named for its contents, so a picture that has only moved is no change."""
        if not name:
            return ""
        pixels = min(_MOST_PIXELS, round(side * _PIXELS_IN_A_MILLIMETRE))
        file = f"{self._looks.picture_digest(name)}-{pixels}"
        self.pictures[file] = name, pixels
        return file


def identity(*specs: Spec | None) -> str:
    """Alike for things that a player could use for each other. A house rule's mark is no matter."""
    kept = [spec and {k: v for k, v in spec.items() if k != "mark"} for spec in specs]
    return hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()


def _as_listed(fact: Fact) -> Runs:
    """Its label comes first. A lone icon has its word beside it."""
    label = fact.label[:1].upper() + fact.label[1:] + ": " * bool(fact.runs)
    own = (Sign("", fact.icon, fact.colour), " ") * bool(fact.icon)
    is_lone = [isinstance(run, Sign) and bool(run.icon) for run in fact.runs] == [True]
    return (label, *own, *fact.runs, f" {fact.text}" if is_lone else "")


def _capped(paragraphs: list[Spec]) -> list[Spec]:
    letters = 0
    for at, paragraph in enumerate(paragraphs):
        letters += 10 + sum(len(run) for run in paragraph["runs"])
        if letters > _MOST_LETTERS:
            return paragraphs[: at + 1]
    return paragraphs


@lru_cache(4096)
def _ems(word: str) -> float:
    """At least how wide it is in bold. The typesetter would let a word that is too wide run on."""
    if not word.isascii():
        word = "".join(c for c in word if unicodedata.category(c) != "Mn")
    narrow, usual = sum(c in "fijlrt.,:;!'()-" for c in word), sum(c in _USUAL for c in word)
    capital = sum(c.isupper() and c not in "MW" and c < "\u0250" for c in word)
    return (
        0.4 * narrow + 0.58 * usual + 0.8 * capital + 1.08 * (len(word) - narrow - usual - capital)
    )


_USUAL = frozenset("abcdeghknopqsuvxyz0123456789")


def _breakable(text: str) -> str:
    def broken(match: re.Match[str]) -> str:
        word = match[0]
        return word if _ems(word) <= _LONGEST_WORD else re.sub(r"(?<=.)(?=[\w!-~])", "\u200b", word)

    return "\n".join(re.sub(r"[^ ]{11,}", broken, printable(line)) for line in text.split("\n"))


def _widest(part: object) -> float:
    """Of the words in some runs or paragraphs."""
    if isinstance(part, str):
        return round(max(map(_ems, re.split("[ \n\u200b]", part))), 1)
    if isinstance(part, dict):
        return _widest([part.get("lead", ""), part.get("runs", "W")])
    return max(map(_widest, part), default=0) if isinstance(part, list) else 0
