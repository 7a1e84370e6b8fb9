"""What many tests share."""

import random
from functools import cache
from textwrap import dedent

import pytest

import rulewright
from rulewright.dsl.source import Source
from rulewright.library import DiskLibrary

load = cache(rulewright.load)
"""For bundled rules, which many tests share."""


class TextLibrary:
    """Serves texts by name, and anything else from disk."""

    def __init__(self, texts):
        self.texts = texts
        self.disk = DiskLibrary()

    def fetch(self, request):
        for name in (request.wanted, f"{request.wanted}.rules"):
            if name in self.texts:
                return Source(name, _as_typed(self.texts[name]))
        beside = "" if request.beside in self.texts else request.beside
        return self.disk.fetch(
            type(request)(request.wanted, beside, request.included and bool(beside))
        )


def rules_from(game, *variants, settings=None, files=None):
    """Rules from texts. An argument with no line break in it is a bundled name or a path."""
    texts, names = dict(files or {}), []
    for number, text in enumerate((game, *variants)):
        names.append(
            text if "\n" not in text else f"variant{number}.rules" if number else "game.rules"
        )
        if "\n" in text:
            texts[names[-1]] = text
    return rulewright.Rules(TextLibrary(texts), names[0], names[1:], settings)


def play_randomly(game, seed=0, decisions=None):
    """Answer at random to the end, or for at most that many decisions."""
    rng, made = random.Random(seed), 0
    while not game.over and made != decisions:
        game.choose(rng.choice(game.decision.options))
        made += 1
    return game


def failures(rules, only=None):
    """Every failing example's messages, as one text that is empty when all pass."""
    results = rulewright.run_examples(rules, only)
    return "\n\n".join(str(problem) for result in results for problem in result.problems)


def _as_typed(text):
    """A text that opens with a line break is an indented block in a test."""
    return dedent(text[1:]) if text.startswith("\n") else text


def long_for(names, *slow):
    """Parameters, of which the `slow` ones run only under `-m long`."""
    return [pytest.param(name, marks=[pytest.mark.long] * (name in slow)) for name in names]
