"""Bots by name: a strategy of the rules, a built-in one (`search:200`), or an import path."""

from collections.abc import Callable, Sequence

from rulewright.bots import random_bot, search, trained_bot
from rulewright.bots.imported import imported, is_import_path
from rulewright.bots.situation import BotError, BotMaker
from rulewright.bots.strategy_bot import Follower
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import RulesError, suggestion
from rulewright.interpreter.game import Rules, compiled_game

BOTS: dict[str, Callable[[str], BotMaker]] = {
    "random": random_bot.configured,
    "search": search.configured,
    "trained": trained_bot.configured,
}
"""Each takes the text after the colon, and raises `ValueError` if that makes no sense to it."""


class UnknownBot(ValueError):
    """No bot has that name, or it does not take that argument."""


def is_python(description: str) -> bool:
    return description.partition(":")[0] not in BOTS and is_import_path(description)


def strategies_of(rules: Rules) -> dict[str, typed.Strategy]:
    return {each.name: each for each in compiled_game(rules).program.each(typed.Strategy)}


def maker_of(
    description: str,
    rules: Rules | None = None,
    besides: Sequence[str] = (),
    *,
    python: bool = False,
) -> BotMaker:
    """`besides` are other words that the caller takes in place of a bot, for the message.

    An import path runs code, so allow `python` only for what the user typed: never for a name
    that came from a saved game or over the network.
    """
    name, _, argument = description.partition(":")
    strategies = strategies_of(rules) if rules else {}
    if strategy := strategies.get(description):
        if strategy.problems:
            why = RulesError(strategy.problems)
            raise UnknownBot(f"The strategy `{name}` does not fit these house rules.\n{why}")
        return Follower(name)
    if python and is_python(description):
        try:
            return imported(description)
        except BotError as error:
            raise UnknownBot(str(error)) from error
    if name not in BOTS:
        hint = suggestion(name, [*besides, *BOTS, *strategies], "Choose from")
        own = " A Python bot is `module:Name` or `file.py:Name`." if python and "." in name else ""
        raise UnknownBot(f"There is no bot `{name}`. {hint}{own}")
    try:
        return BOTS[name](argument)
    except ValueError as error:
        raise UnknownBot(f"The bot `{name}` cannot be `{description}`. {error}") from None
