"""What a program being written has declared so far, and what one place in it may use.

A type is a string: `Card` is never nothing, `Card?` may be, and `Card*` is a list.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from random import Random

KINDS = ("Card", "Token", "Square")
MOVABLE = ("Card", "Card", "Token")
PLAIN = ("number", "yes/no")
ORDERED = ("number", "number", "yes/no", "Suit", "Player", "Card name")
BASES = (*ORDERED, "Card", "Card", "Player", "Token", "Square")

NOUNS = ("prize", "toll", "watch", "bounty", "tide", "omen", "fare", "trésor", "wager", "berth")
VERBS = ("sail", "trade", "raid", "mend", "scout", "muster", "parley", "feast")


@dataclass(frozen=True)
class Member:
    """A setting, attribute, state or zone. `holder` is empty for one that belongs to the game."""

    role: str
    holder: str
    name: str
    type: str

    @property
    def path(self):
        return f"{self.holder}.{self.name}" if self.holder else self.name


@dataclass(frozen=True)
class Signature:
    """A define, rule or event. `asks` says whether running it may put a decision."""

    role: str
    name: str
    parameters: dict
    gives: str = ""
    asks: bool = False


@dataclass(frozen=True)
class Scope:
    """`spare` marks what a variant may take away, so that nothing else may come to rely on it."""

    names: dict = field(default_factory=dict)
    settable: frozenset = frozenset()
    defines: tuple = ()
    rules: tuple = ()
    owner: str = ""
    gives: str = ""
    exits: tuple = ()
    dice: bool = False
    asks: bool = False
    constant: bool = False
    spare: bool = False

    def but(self, **changes):
        return replace(self, **changes)

    def knowing(self, names, settable=False):
        changing = self.settable | set(names) if settable else self.settable - set(names)
        return self.but(names=self.names | names, settable=changing)

    def leaving(self, *exits):
        return self.but(exits=(*self.exits, *exits))


@dataclass(frozen=True)
class Hook:
    """A rule, event, step, decision, menu or option, with the scopes before and after it."""

    role: str
    path: str
    before: Scope
    after: Scope
    options: tuple = ()
    priorities: tuple = ()


class World:
    """`carelessness` is the chance of leaving out a guard against a fault in play."""

    def __init__(self, rng: Random, depth: int, carelessness: float):
        self.rng = rng
        self.depth = depth
        self.carelessness = carelessness
        self.kinds, self.bases = list(KINDS), list(BASES)
        self.forms = defaultdict(list)
        self.instructions = []
        self.members = []
        self.rows = {kind: [] for kind in KINDS}
        self.suits = ["clubs", "hearts", "spades"]
        self.defines = []
        self.rules = []
        self.phases = []
        self.hooks = []
        self.replaced = set()
        self.spares = []
        self.trimmings = []
        self._uses = Counter()

    def learn(self, type_, *templates):
        """More ways to write a value of that type, none of which needs brackets."""
        self.forms[type_] += [("primary", template) for template in templates]

    def pick(self, options):
        return self.rng.choice(options)

    def chance(self, probability=0.5):
        return self.rng.random() < probability

    def careless(self):
        return self.chance(self.carelessness)

    def times(self, least, most):
        return range(self.rng.randint(least, most))

    def maybe(self, text, probability=0.5):
        return text if self.chance(probability) else ""

    def name(self, words=NOUNS):
        word = self.pick(words)
        self._uses[word] += 1
        return word if self._uses[word] == 1 else f"{word}_{self._uses[word]}"

    def any_type(self):
        base = self.pick(self.bases)
        return base + self.pick(("", "", "*", "*", "?"))

    def stored_type(self):
        """Whatever is stored can be `nothing`, but for a number or a yes/no."""
        base = self.pick(self.bases)
        return base + self.pick(("*", *(("", "") if base in PLAIN else "??")))

    def everywhere(self):
        return Scope(defines=tuple(self.defines))


def written(type_):
    """The type as the language spells it."""
    return f"list of {type_[:-1]}" if type_.endswith("*") else type_.rstrip("?")


def indented(lines):
    return [f"  {line}" for line in lines]
