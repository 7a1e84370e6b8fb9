"""From a study's tally to what each row and option is worth, and the verdict on it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from statistics import median

from rulewright.codegen.wasm.runtime.draws import WHOLE
from rulewright.codegen.wasm.subjects import Subjects
from rulewright.dsl.graph.model import Graph
from rulewright.simulation.balancing import trials
from rulewright.simulation.balancing.results import (
    DEALT,
    FORCED,
    KEPT,
    PLAYING,
    TAKING,
    Effect,
    Unit,
    Worth,
)
from rulewright.simulation.statistics import FEWEST_GAMES, RISK, Moments
from rulewright.simulation.tally import Tally

_RISK_OF_AN_ALARM = 0.02  # for all rows and options together; the seats have a share of their own
_STANDS_OUT = 1.5
_NOTICEABLE = 0.03  # of all wins, or for points, of the deviation of a player's result
_COMMONEST = 5
_FEWEST_PEERS = 3
_BY_THE_WAY = 0.05  # offers to take a piece, for each to play it, below which taking tells little
_SELDOM, _HARDLY_EVER = 0.25, 0.1  # of the times that it is offered
_FEW_GAMES = 0.5


class Appraiser:
    def __init__(self, graph: Graph, tally: Tally, unit: Unit) -> None:
        self._graph, self._tally, self._unit = graph, tally, unit
        tests = sum(isinstance(key, tuple) and key[-1] == unit for key in tally.trials)
        self._risk = _RISK_OF_AN_ALARM / max(tests, 1)
        spread = tally.trials.get(trials.LEAD, Moments()).deviation / trials.POINT
        self._whole = 1 if unit == "wins" else 3 * spread

    def effect(self, trial: str, number: int) -> Effect | None:
        own, points = (self._tally.trials.get((trial, number, u)) for u in (self._unit, "points"))
        if not (own and points) or own.count < FEWEST_GAMES:
            return None
        scale = float(trials.WIN)
        if trial == trials.DEALT:  # a slope: its sum is the effect times the luck's variance
            scale *= self._tally.counts[trials.LUCK_VARIANCE, number] / own.count
            if self._tally.counts[trials.LUCK_VARIANCE, number] < FEWEST_GAMES * WHOLE // 4:
                return None
        interval, widened = (own.interval(risk, scale) for risk in (RISK, self._risk))
        assert interval and widened
        if trial == trials.LADDER and self._unit == "wins":
            interval = max(interval[0], 0), min(interval[1], 1)
        return Effect(own.count, own.mean / scale, interval, widened, points.mean / scale)

    def pieces(self) -> list[Worth]:
        worths = _strongest_first([self.row(n) for n in range(len(self._graph.rows))])
        judged = [worth for worth in worths if worth.measured_by]
        kinds = {worth.kind: [w for w in judged if w.kind == worth.kind] for worth in judged}
        strong = [w for peers in (judged, *kinds.values()) for w in self._standing_out(peers)]
        return [replace(w, verdict="too strong") if w in strong else w for w in worths]

    def options(self) -> list[Worth]:
        """One is too strong if it leaves all the others of its decision never worth choosing."""
        worths: list[Worth] = []
        every = (self._option(*each) for each in Subjects(self._graph).options.items())
        for _, group in groupby(every, attrgetter("kind")):
            own = list(group)
            sound = [worth for worth in own if worth.measured_by and not worth.verdict]
            is_sole = len(sound) == 1 and any(worth.verdict for worth in own)
            worths += [
                replace(w, verdict="too strong") if is_sole and w in sound else w for w in own
            ]
        return _strongest_first(worths)

    def row(self, number: int) -> Worth:
        """It is measured by how players come by it: by choice, or else by luck or by the rules."""
        row, subjects = self._graph.rows[number], {TAKING: Subjects.taken(number)}
        subjects[PLAYING] = Subjects.played(number)
        effects = self._of_choosing(subjects)
        if dealt := self.effect(trials.DEALT, number):
            effects[DEALT] = dealt
        kept = self.effect(trials.KEPT, number)
        if kept and kept.points and any(kept.interval):  # or else scores do not decide who wins
            effects[KEPT] = kept
        to_take, to_play = (self._tally.counts[trials.OFFERED, n] for n in subjects.values())
        choosing = TAKING if to_take > _BY_THE_WAY * to_play else PLAYING
        ways = [TAKING] * (choosing == TAKING) + [DEALT, KEPT, PLAYING, TAKING]
        is_sure = kept and not kept.widened[0] <= 0 <= kept.widened[1]
        if kept and dealt and is_sure and abs(kept.worth) > abs(dealt.worth):
            ways.remove(DEALT)
        way = next((way for way in ways if way in effects), None)
        subject = subjects.get(way or "", subjects[choosing])
        return self._worth(row.name, row.label, row.kind, effects, way, subject)

    def _option(self, subject: int, option: Subjects.Option) -> Worth:
        sort, effects = option.question.options.type, self._of_choosing({TAKING: subject})
        name = label = ("no", "yes")[bool(option.value)]
        if sort.base == "choice":
            choice = self._graph.choices[sort.of][option.value]
            name, label = choice.name, choice.label
        path, way = option.question.path, TAKING if TAKING in effects else None
        return self._worth(f"{path}.{name}", label, path, effects, way, subject)

    def _of_choosing(self, subjects: dict[str, int]) -> dict[str, Effect]:
        found = {way: self.effect(trials.BARRED, n) for way, n in subjects.items()}
        found |= {FORCED[way]: self.effect(trials.FORCED, n) for way, n in subjects.items()}
        return {way: effect for way, effect in found.items() if effect}

    def _worth(
        self,
        name: str,
        label: str,
        kind: str,
        effects: dict[str, Effect],
        way: str | None,
        subject: int,
    ) -> Worth:
        counts, games = self._tally.counts, max(self._tally.finished, 1)
        offered, taken = (counts[key, subject] / games for key in (trials.OFFERED, trials.TAKEN))
        if way is None:
            anything = (-self._whole, self._whole)
            return Worth(name, label, kind, 0.0, anything, None, effects, offered, taken)
        own, forced = effects[way], effects.get(FORCED.get(way, ""))
        worth = Worth(name, label, kind, own.worth, own.interval, way, effects, offered, taken)
        is_harmful = forced is not None and forced.widened[1] < 0
        is_unmissed = own.widened[0] <= 0 and own.interval[1] < _NOTICEABLE / 2 * self._whole
        # What can be taken only once is on offer until then, so most games must also go without.
        is_rare = taken < min(_SELDOM * offered, max(_FEW_GAMES, _HARDLY_EVER * offered))
        is_shunned = is_rare or own.widened[1] < 0
        is_useless = is_harmful and is_unmissed and is_shunned
        return replace(worth, verdict="never worth it") if is_useless else worth

    def _standing_out(self, ranked: Sequence[Worth]) -> Sequence[Worth]:
        """The few at the top, if they are surely above the rest, and most likely far above.

        A bar on a common piece leaves little else to choose, so it must stand out further.
        """
        copies = {row.name: max(row.copies, 1) for row in self._graph.rows}
        most = max(1, len(ranked) // 4) if len(ranked) >= _FEWEST_PEERS else 0
        usual = median(copies[worth.name] for worth in ranked) if most else 1

        def is_above(worth: Worth, rest: float) -> bool:
            commonness = max(1, copies[worth.name] / usual) if worth.measured_by in FORCED else 1
            bar = _STANDS_OUT * rest + _NOTICEABLE * self._whole * min(commonness, _COMMONEST)
            return worth.interval[0] > bar and worth.effect.widened[0] > rest

        for count in range(1, most + 1):
            if all(is_above(worth, max(ranked[count].worth, 0)) for worth in ranked[:count]):
                return ranked[:count]
        return ()


def _strongest_first(worths: Sequence[Worth]) -> list[Worth]:
    return sorted(worths, key=lambda worth: (-worth.worth, not worth.measured_by))
