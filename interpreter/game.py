"""The public face of the interpreter: `Rules`, and the `Game`s that they start.

All that these classes show is public and kept in later releases. The rest of Rulewright reaches
what lies behind them through `compiled_game` and `game_state`.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rulewright.dsl.diagnostics import Diagnostic, in_reading_order, series
from rulewright.dsl.graph.expressions import Op
from rulewright.dsl.graph.model import DECISIONS, STATUS, Status
from rulewright.dsl.lowering.inventory import cell_value
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.variants.loading import Library
from rulewright.interpreter.chance import ChanceSource, chosen_or_fresh
from rulewright.interpreter.game_state import GameState, Start
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import LogEntry
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tabletop import WORK
from rulewright.interpreter.words import prompts
from rulewright.interpreter.words.naming import Naming
from rulewright.interpreter.worlds.retracing import ReferenceRetracer, Retracer

if TYPE_CHECKING:
    from rulewright.interpreter.views import View

QUICK_RETRACERS: list[Callable[["Rules", int], Retracer | None]] = []
"""A layer above puts the fast engine's here. It gives the same samples, only sooner."""
_SMALL_HISTORY = 100  # pieces times decisions; up to this, compiling would cost more than it saves


class Rules:
    """Made by `rulewright.load`. It keeps the texts it read, and never looks at the disk again."""

    def __init__(
        self,
        library: Library,
        game: str,
        variants: Sequence[str] = (),
        settings: Mapping[str, object] | None = None,
    ) -> None:
        self._compiled = CompiledGame(library, game, variants, settings)

    @property
    def name(self) -> str:
        return self._compiled.ruleset.game.name

    @property
    def title(self) -> str:
        return self._compiled.ruleset.game.title

    @property
    def variants(self) -> tuple[str, ...]:
        """The names of the variants, in the order in which they apply."""
        return tuple(unit.name for unit in self._compiled.ruleset.variants)

    @property
    def players(self) -> tuple[int, ...]:
        """The numbers of players that can play."""
        return self._compiled.players

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return in_reading_order(self._compiled.program.warnings)

    def settings(self, players: int | None = None) -> dict[str, Any]:
        """The value of each setting with that many players."""
        executable = self._compiled.built(Executable, players)
        naming, constants = Naming(executable.table, [], None), executable.graph.constants
        values = {name: constants[name] for name in self._compiled.ruleset.declared["setting"]}
        return {
            name: "".join(part.name for part in value.args)
            if value.op is Op.TEXT
            else naming.value(value.type, cell_value(value))
            for name, value in values.items()
        }

    def new_game(
        self,
        players: int | None = None,
        seed: int | None = None,
        *,
        names: Sequence[str] = (),
        chance: ChanceSource | None = None,
    ) -> "Game":
        """Set up, and run to the first decision. By default, the fewest players and any seed."""
        executable = self._compiled.built(Executable, players)
        seats = executable.graph.seats
        if len(names) > len(seats):
            raise ValueError(f"There are {len(names)} names for {len(seats)} players.")
        seed = chosen_or_fresh(seed)
        start = Start(executable, executable.opening(seed), (*names, *seats[len(names) :]), seed)
        return Game(self, start.begin(chance))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the texts, and compiles them again."""
        return Rules, self._compiled.ingredients()

    def __deepcopy__(self, _memo: object) -> "Rules":
        return self


RulesMaker = Callable[[Library, str, Sequence[str], Mapping[str, str]], Rules]
"""`Rules` itself, or something that may give ones compiled earlier."""


class IllegalAnswer(ValueError):
    """The answer is not on offer, and the game is unchanged. `options` are those that are."""

    def __init__(self, message: str, options: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.options = options


class Decision:
    """A question put to `player` (a seat, from 1). `options` are the names that `choose` takes."""

    __slots__ = ("_entry", "_offer", "_state", "name", "options", "player")

    def __init__(self, state: GameState, offer: Offer) -> None:
        self._state = state
        self._entry = state.latest
        self._offer = offer
        self.player = offer.seat
        self.name = offer.compiled.name
        self.options = offer.names

    @property
    def path(self) -> str:
        """The name by which a house rule finds this decision, such as `turn.card`."""
        return self._offer.compiled.question.path

    @property
    def sealed(self) -> bool:
        """Whether it is part of an `at once`."""
        return self._offer.compiled.sealed

    @property
    def prompt(self) -> str:
        machine = self._state.machine_at(self._entry)
        wording = prompts.wording_for(machine, self.player, self._state.start.names)
        return prompts.prompt(machine, self._offer, wording)

    @property
    def labels(self) -> tuple[str, ...]:
        """What to show a person for each of `options`."""
        machine = self._state.machine_at(self._entry)
        wording = prompts.wording_for(machine, self.player, self._state.start.names)
        return prompts.labels(machine, self._offer, wording.at_rest())

    @property
    def forced(self) -> bool:
        """Whether public facts leave one option, so that answering it at once betrays nothing."""
        return self._state.is_forced(self._entry, self._offer)

    @property
    def reasons(self) -> tuple["Reason", ...]:
        """The line that asks, the `forbid`s on it, then the calls that led there."""
        machine, question = self._state.machine_at(self._entry), self._offer.compiled.question
        places = [(machine.node.path, question.span), *((b.name, b.span) for b in question.bans)]
        places += [(call.path, call.span) for call in machine.calls()]
        return tuple(
            Reason(rule, at.source.name, at.line, at.source_line.strip(), at.variant)
            for rule, at in places
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Decision) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"Decision(player={self.player}, name={self.name!r}, options={self.options})"

    def _key(self) -> tuple[int, str, tuple[str, ...]]:
        return self.player, self.path, self.options


@dataclass(frozen=True)
class Reason:
    """A line of the rules, and the step, trigger or rule that it is in."""

    rule: str
    file: str
    line: int
    source: str
    variant: str | None


class Game:
    """Made by `Rules.new_game`. It holds every secret: give a player only `view` and `log`."""

    def __init__(self, rules: Rules, state: GameState) -> None:
        self._rules = rules
        self._state = state

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def players(self) -> int:
        return self._state.start.executable.graph.players

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names, in seat order."""
        return self._state.start.names

    @property
    def seed(self) -> int | None:
        """It foretells every shuffle and roll, so it is for the host alone."""
        return self._state.start.seed

    @property
    def over(self) -> bool:
        return not self._state.offers

    @property
    def finished(self) -> bool:
        """Whether it ended by the rules, and not by reaching the limit on decisions."""
        return bool(self._state.machine.memory[STATUS] == Status.FINISHED)

    @property
    def decision(self) -> Decision:
        """The open decision. In an `at once`, that of the first seat still to answer."""
        return Decision(self._state, self._offer_to(None))

    @property
    def pending(self) -> list[Decision]:
        return [Decision(self._state, offer) for offer in self._state.offers]

    @property
    def answers(self) -> list[tuple[int, str, str]]:
        """Each answer so far, as seat, decision name and option name."""
        return [(m.seat, m.decision, m.option) for m in self._state.history if m.seat]

    @property
    def scores(self) -> list[int]:
        return self._state.machine.by_seat("$score")

    @property
    def score_parts(self) -> dict[str, list[int]]:
        """If `score` is a `total of` parts, each part's name and its value for each seat."""
        parts = self._state.start.executable.graph.score_parts
        return {part.name: self._state.machine.by_seat(part.function) for part in parts}

    @property
    def winners(self) -> list[int]:
        """Empty until the game has finished."""
        return self._state.machine.winners() if self.finished else []

    def choose(self, option: str | int, player: int | None = None) -> None:
        """Answer the open decision, or `player`'s. On any error the game is unchanged."""
        offer = self._offer_to(player)
        try:
            index = offer.names.index(str(option))
        except ValueError:
            message = f"Seat {offer.seat} cannot choose {option!r} for `{offer.compiled.name}`."
            legal = series(offer.names, "or")
            raise IllegalAnswer(f"{message} Choose {legal}.", offer.names) from None
        self._state.answer(offer, index)

    def undo(self, player: int | None = None) -> None:
        """Take back the last answer, or everything from `player`'s last answer on.

        Answers that public facts forced are taken back along with the one before them.
        """
        self._state.undo(player)

    def view(self, player: int | None = None) -> "View":
        """What a seat may know. Seat 0 knows what all know; with no seat, nothing is hidden."""
        from rulewright.interpreter.views import Viewer  # slow to import, and `check` needs none

        return Viewer(self._state.machine, self._viewer(player), self.names).view()

    def log(self, player: int | None = None) -> list[LogEntry]:
        """What has happened, as a seat may know it. `player` is as for `view`."""
        return self._state.log(self._viewer(player))

    def sample(self, player: int, seed: int | None = None) -> "Game":
        """A game that `player` cannot tell from this one, with all else dealt afresh."""
        if not self._viewer(player):
            raise ValueError("A sample is for one seat, numbered from 1.")
        state, retracer = self._state, None
        if (
            max(len(state.machine.table.kinds), 5) * (state.machine.memory[DECISIONS] + 1)
            > _SMALL_HISTORY
        ):
            retracer = next((make(self._rules, self.players) for make in QUICK_RETRACERS), None)
        retracer = retracer or ReferenceRetracer(state.start.executable)
        return Game(self._rules, state.sample(player, random.Random(seed), retracer))

    def copy(self) -> "Game":
        return Game(self._rules, self._state.copy())

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> "Game":
        return self.copy()

    def evaluate(self, expression: str) -> Any:
        """Any expression of the language, seeing everything. Pieces are names, players seats."""
        executable = self._state.start.executable
        expr, temporaries = compiled_game(self._rules).expression(expression, self.players)
        machine = Machine(executable, self._state.machine.words())
        machine.memory[WORK:WORK] = [0] * (temporaries - executable.graph.temporaries)
        value = executable.evaluator.closure(expr)(machine.memory)
        wording = prompts.wording_for(machine, None, self.names)
        return wording.text(value) if expr.type.base == "text" else wording.value(expr.type, value)

    def _viewer(self, player: int | None) -> int | None:
        if player is not None and player not in range(self.players + 1):
            raise ValueError(f"The seats are 1 to {self.players}, so there is no seat {player!r}.")
        return player

    def _offer_to(self, player: int | None) -> Offer:
        if not self._state.offers:
            raise IllegalAnswer("The game is over, so there is nothing to decide.")
        for offer in self._state.offers:
            if player is None or offer.seat == player:
                return offer
        waiting = series([f"seat {offer.seat}" for offer in self._state.offers])
        raise IllegalAnswer(f"Seat {player} has nothing to decide. The game waits for {waiting}.")


def compiled_game(rules: Rules) -> CompiledGame:
    return rules._compiled  # noqa: SLF001


def game_state(game: Game) -> GameState:
    return game._state  # noqa: SLF001
