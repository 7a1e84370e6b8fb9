"""What a decision offers: its options merged, ordered and named so as to reveal nothing."""

from collections import Counter
from collections.abc import Callable, Sized
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any

from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import FACE_UP
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.evaluation.evaluator import Evaluator
from rulewright.interpreter.tabletop import Memory, read_list
from rulewright.interpreter.words.naming import UNSEEN, Naming

_REMEMBERED_OPTION_SETS = 2_000
_REMEMBERED_OPTIONS = 100_000
_DECLINE = [NOTHING]

Options = tuple[tuple[str, ...], list[list[int]]]


@dataclass(slots=True, eq=False, repr=False)
class Offer:
    """One open decision. Each option stands for values that the seat cannot tell apart."""

    compiled: "CompiledQuestion"
    seat: int
    names: tuple[str, ...]
    groups: list[list[int]]


class CompiledQuestion:
    """One question of the graph, ready to be put."""

    def __init__(self, evaluator: Evaluator, question: nodes.Question, node: nodes.Node) -> None:
        self.evaluator = evaluator
        self.table = table = evaluator.table
        self.question = question
        self.name = question.name
        self.sealed = isinstance(node, nodes.AskAll)
        self.next = node.next
        self.element = question.options.type.element
        self.of_pieces = self.element.base == "piece"
        self._chooser = evaluator.closure(question.chooser)
        self.answer_at = evaluator.fixed_address(question.target)
        self.address = evaluator.address(question.target)
        self.most = evaluator.closure(question.most) if question.most else None
        self._least = question.least and evaluator.closure(question.least)
        self._options = evaluator.closure(question.options)
        self._may = question.declining == "always"
        self._if_able = question.declining == "if empty"
        self._advice = {advice.strategy: advice for advice in question.advice}
        self._automas = table.graph.automas if question.advice else {}
        self._closure = cache(evaluator.closure)
        kind = self.element.of
        self._states = table.members(kind, "state") if self.of_pieces else []
        self._owns_zones = self.of_pieces and bool(table.members(kind, "zone"))
        self._detailed = bool(self._states) or self._owns_zones
        self._numbered = table.numbered
        self.secret_states = [state for state in self._states if state.is_secret_state]
        # The same list of pieces keeps coming up only if their kind is never dealt from hiding.
        dealt = any(
            z.variable.is_secret for z in table.zones.values() if z.variable.type.of == kind
        )
        self._recurring = self.of_pieces and not dealt and not table.graph.place_names(kind)
        self._recalled: dict[tuple[int, ...], tuple[Callable[[Memory], Any], Any, Options]] = {}
        self._known: dict[tuple[Any, ...], Options] = {}

    def offer(self, m: Memory) -> Offer:
        seat, values = self._chooser(m), self._options(m)
        if seat == NOTHING:
            message = f"`{self.question.chooser.span.text}` is `nothing`, so nobody can choose."
            raise fault("is-nothing", message, self.question.span)
        may_decline = self._may or (self._if_able and not values)
        if self.most and self._least:
            picked = m[self.address(m)]
            values = values if picked < self.most(m) else []
            may_decline = (may_decline and not (picked and values)) or picked >= self._least(m)
        if not (values or may_decline):
            raise self._no_option(m, seat)
        if self._recurring:
            names, groups = self._recall_pieces(m, seat, values)
        elif self.of_pieces:
            names, groups = self._merge_pieces(m, seat, values)
        else:
            names, groups = self._known.get(tuple(values)) or self._merge_values(m, seat, values)
        if may_decline:
            names, groups = (*names, "done" if self.most else "nothing"), [*groups, _DECLINE]
        offer = Offer(self, seat, names, groups)
        return self.advised(m, offer, self._automas[seat]) if seat in self._automas else offer

    def advised(self, m: Memory, offer: Offer, strategy: str) -> Offer:
        """The offer, with only the options that a strategy prefers."""
        advice, may_decline = self._advice.get(strategy), offer.groups[-1] == _DECLINE
        if advice is None or offer.groups == [_DECLINE]:
            return offer
        m[self.evaluator.temporary(advice.options)] = self._options(m)
        declines = may_decline and self._closure(advice.declines)(m)
        preferred = set(_DECLINE if declines else self._closure(advice.preferred)(m))
        kept = [at for at, group in enumerate(offer.groups) if not preferred.isdisjoint(group)]
        names = tuple(offer.names[at] for at in kept)
        return Offer(self, offer.seat, names, [offer.groups[at] for at in kept])

    def is_unsure(self, m: Memory, seat: int, piece: int) -> bool:
        """Whether pieces that look like this one to the seat may yet differ from it."""
        audience = m[self.table.seen + piece]
        for state in self.secret_states:
            audience &= self.table.state_audience(m, state, piece)
        return not audience >> seat & 1

    def picks(self, m: Memory) -> list[int]:
        address = self.address(m)
        return read_list(m, address) if self.most else [v for v in [m[address]] if v != NOTHING]

    def _merge_values(self, m: Memory, seat: int, values: list[int]) -> Options:
        groups = [[value] for value in dict.fromkeys(values)]
        return self._remember(tuple(values), (self._name(m, seat, groups), groups))

    def _recall_pieces(self, m: Memory, seat: int, pieces: list[int]) -> Options:
        """The options from last time, if every word that they were made from is still the same."""
        key = (seat, *pieces)
        if (known := self._recalled.get(key)) and known[0](m) == known[1]:
            return known[2]
        table, options = self.table, self._merge_pieces(m, seat, pieces)
        numbered = [p for p in pieces if m[table.places + p] in self._numbered]
        if pieces and (not self._detailed or len(numbered) == len(pieces)):
            columns = (table.places, table.rows, table.owners, table.seen)
            places = [m[table.places + p] + table.position(m, p) for p in numbered]
            lengths = {m[table.places + p] for p in numbered}
            words = itemgetter(*(of + p for of in columns for p in pieces), *places, *lengths)
            if _is_full(self._recalled, len(pieces)):
                self._recalled.clear()
            self._recalled[key] = (words, words(m), options)
        return options

    def _merge_pieces(self, m: Memory, seat: int, pieces: list[int]) -> Options:
        """Pieces with equal keys are one option, and the options are in the order of their keys."""
        table, bit, numbered = self.table, 1 << seat, self._numbered
        places, rows, owners, seen = table.places, table.rows, table.owners, table.seen
        merged: dict[tuple[Any, ...], list[int]] = {}
        key: tuple[Any, ...]
        named_by_keys = True
        for piece in pieces:
            zone, marks = m[places + piece], m[seen + piece]
            face = m[rows + piece] if marks & bit else UNSEEN
            if zone in numbered:
                merged[zone, table.position(m, piece), face] = [piece]
                continue
            key = (zone, face, m[owners + piece], marks & FACE_UP)
            if self._detailed:
                key += self._details(m, seat, piece)
                named_by_keys = not self._owns_zones
            merged.setdefault(key, []).append(piece)
        as_given = self.question.ordered and all(m[seen + piece] & FACE_UP for piece in pieces)
        keys = tuple(merged if as_given else sorted(merged))
        groups = list(map(merged.__getitem__, keys))
        known = self._known.get(keys) if named_by_keys else None
        return (known or self._remember(keys, (self._name(m, seat, groups), groups)))[0], groups

    def _remember(self, key: tuple[Any, ...], options: Options) -> Options:
        if _is_full(self._known, len(key)):
            self._known.clear()
        self._known[key] = options
        return options

    def _details(self, m: Memory, seat: int, piece: int) -> tuple[Any, ...]:
        table = self.table
        apart = self._owns_zones and Naming(table, m, seat).sees_into(piece)
        visible = (s for s in self._states if table.state_audience(m, s, piece) >> seat & 1)
        states = tuple((state.name, table.read(m, state, piece)) for state in visible)
        hashable = tuple((name, tuple(v) if isinstance(v, list) else v) for name, v in states)
        return (table.position(m, piece) if apart else 0, hashable)

    def _name(self, m: Memory, seat: int, groups: list[list[int]]) -> tuple[str, ...]:
        naming = Naming(self.table, m, seat).at_rest()
        names = [naming.option(self.element, group[0]) for group in groups]
        uses = Counter(names)
        if self.most or self._may or self._if_able:
            uses["done" if self.most else "nothing"] += 1
        taken, numbers = set(uses), Counter[str]()
        for at, name in enumerate(names):
            while uses[name] > 1 and names[at] in taken:
                numbers[name] += 1
                names[at] = f"{name}_{numbers[name]}"
            taken.add(names[at])
        return tuple(names)

    def _no_option(self, m: Memory, seat: int) -> RulesError:
        question, closure = self.question, self.evaluator.closure
        message = f"Seat {seat} must choose `{question.path}`, and has no option."
        hint = "Add `if able` to the decision, or only ask when there is something to choose."
        if closure(question.unbanned)(m):
            for ban in question.bans:
                if not closure(ban.remaining)(m):
                    related = [(f"`{ban.name}` forbids all that was left", ban.span)]
                    hint = f"Write `as {ban.name} if possible` to let it give way."
                    return fault("no-option", message, question.span, hint, related)
        return fault("no-option", message, question.span, hint)


def _is_full(remembered: Sized, options: int) -> bool:
    """Fewer sets are kept of a choice among thousands."""
    return (
        len(remembered) > _REMEMBERED_OPTION_SETS or len(remembered) * options > _REMEMBERED_OPTIONS
    )
