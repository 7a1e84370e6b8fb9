"""The fast engine with all that bots need: a network, replays of scripts, and tree search."""

from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rulewright.codegen.wasm.hosting.engine import FastEngine
from rulewright.codegen.wasm.hosting.instance import Trapped
from rulewright.codegen.wasm.runtime import batches, scripts, searching, thinking
from rulewright.codegen.wasm.runtime.learning.vectors import (
    HEADS,
    NETWORK_SIZE,
    ONE,
    ROW,
    WEIGHTS,
    WIDTH,
)
from rulewright.codegen.wasm.runtime.searching import Edge, Node
from rulewright.codegen.wasm.senses import Sights
from rulewright.interpreter.engines.interface import Poll
from rulewright.interpreter.engines.outcomes import OutcomeColumns, share_of_win
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.worlds.retracing import Image, Replay, Replayed
from rulewright.interpreter.worlds.sampling import World
from rulewright.interpreter.worlds.sight import Fact

_LOOSE_SQUARES, _LOOSE_PREFERENCE = 50, 0.2


class Branch(NamedTuple):
    """What the tree knows of an option. `proven` is the seat's share of the win, if sure."""

    visits: int
    worth: float
    proven: float | None


class ThinkingEngine(FastEngine):
    """Its network is blank until it is given weights or trained. Thinking keeps the position."""

    def __init__(self, executable: Executable, sights: Sights) -> None:
        super().__init__(executable, counting=True, sights=sights)
        self._padding = array("i", bytes(4 * (self._at.size - self.graph.layout.size)))

    @property
    def fingerprint(self) -> str:
        """Engines that share it play and learn alike."""
        return self._program.fingerprint

    @property
    def weights(self) -> bytes:
        return self._wasm.read(self._at.weights, WEIGHTS + 1).tobytes()

    @weights.setter
    def weights(self, data: bytes) -> None:
        if len(data) != 4 * (WEIGHTS + 1):
            raise ValueError("These are not the weights of a network of this shape.")
        self._wasm.write(self._at.weights, array("i", data))

    def loosen(self) -> None:
        """Make a network from other rules less sure of itself, and quick to learn."""
        words = self._wasm.read(self._at.weights, self._at.usual_lead - self._at.weights)
        reals = memoryview(words).cast("B").cast("f")
        for at in range(WIDTH, WEIGHTS, ROW):
            if reals[at]:
                reals[at] = min(reals[at], _LOOSE_SQUARES)
                for weight in range(at - WIDTH, at) if ROW < at < HEADS * ROW else ():
                    reals[weight] *= _LOOSE_PREFERENCE
        self._wasm.write(self._at.weights, words)

    def aim(self, lowest_wins: bool) -> None:
        self._wasm.set(direction=-1 if lowest_wins else 1)

    def train(self, seed: int, is_done: Callable[[int, int], bool]) -> None:
        """Until it `is_done`, after so many equal rounds of effort and so many games."""
        wasm, rounds = self._wasm, 0
        with self._aside():
            wasm.set(first_seed=seed, done=0, usual_advantage=ONE // 4, spent=0)
            while not is_done(rounds, wasm.register("done")):
                try:
                    rounds += wasm.call(thinking.train)
                except Trapped:
                    wasm.set(stage=batches.FRESH)

    def odds(self, seat: int) -> tuple[list[int], list[float]]:
        """For each option of the seat's open decision: its odds, and the network's preference."""
        options, wasm = self._decision(seat, ()).options, self._wasm
        with self._aside():
            wasm.set(seat=seat)
            wasm.call(thinking.weigh_options)
        preferences = [each / ONE for each in wasm.read(self._at.preferences, options)]
        return wasm.read(self._at.odds, options).tolist(), preferences

    def set_networks(self, weights: Sequence[bytes]) -> None:
        """Up to `NETWORKS` of them, for `guide`. The first takes the place of `weights`."""
        for number, each in enumerate(weights):
            self._wasm.write(self._at.weights + number * NETWORK_SIZE, array("i", each))

    def guide(self, networks: Sequence[int]) -> None:
        """In whole games each seat plays by the network of its number, from 1. 0 is at random."""
        self._wasm.write(self._at.networks + 1, array("i", networks))

    def guided_outcomes(self, seeds: range, poll: Poll) -> OutcomeColumns:
        return self._whole_games(thinking.play_guided_games, seeds, poll)

    def retrace(self, replay: Replay) -> Replayed:
        wasm, at, told = self._wasm, self._at, replay.told or array("i")
        if max(len(replay.events), len(told)) > scripts.ROOM:
            return Replayed(array("i"), 0, None)
        position, image = wasm.read(0, at.size), None
        wasm.write(0, replay.image)
        wasm.write(at.script, replay.events)
        wasm.write(at.told, told)
        wasm.set(
            seat=replay.seat,
            seed=replay.seed,
            wanted=replay.first,
            strict=replay.strict,
            recording=replay.told is None,
            reading_end=at.script + len(replay.events),
            hearing_end=at.told + len(told),
        )
        try:
            with suppress(Trapped):
                wasm.call(thinking.retrace)
                image = wasm.read(0, len(replay.image))
        finally:
            wasm.set(retracing=False)
            wasm.write(0, position)
        events = wasm.read(at.retraced, wasm.register("writing") - at.retraced)
        return Replayed(events, wasm.register("done"), image)

    def facts(self, image: Image, seat: int) -> list[Fact]:
        wasm, first = self._wasm, self._at.retraced
        with self._aside():
            wasm.write(0, image)
            wasm.set(seat=seat, listing=first)
            try:
                wasm.call(thinking.list_facts)
                words = iter(wasm.words[first : wasm.register("listing")].tolist())
            finally:
                wasm.set(listing=0)
        return list(zip(words, words, words, words, strict=True))

    def imagine(self, seat: int, worlds: Sequence[World], seed: int, is_lucky: bool) -> None:
        """Make ready to search. In each world the seat has the same open decision."""
        wasm, at = self._wasm, self._at
        worlds = worlds[: at.most_worlds]
        for number, world in enumerate(worlds):
            piles = array("i", [len(world.loose), *(word for pile in world.loose for word in pile)])
            wasm.write(at.worlds + number * at.world_size, world.image + self._padding + piles)
        tree = at.trees + (seat - 1) * searching.TREE_SIZE
        wasm.set(seat=seat, seed=seed, world_count=len(worlds), tree=tree, is_lucky=is_lucky)
        if wasm.words[tree] > searching.TREE_SIZE // 2:
            self.forget(seat)

    def forget(self, seat: int) -> None:
        """Clear the seat's tree."""
        tree = self._at.trees + (seat - 1) * searching.TREE_SIZE
        self._wasm.write(tree, array("i", bytes(4 * (2 + searching.BUCKETS))))

    def worths(self, options: Sequence[int], playouts: range) -> list[float]:
        """Each option's sum over these playouts. One that meets a fault counts as a bad loss."""
        return [total / ONE for total in self._tallied(thinking.try_options, options, playouts)]

    def loses_at_once(self, option: int, trials: int) -> bool:
        """In every trial. One that meets a fault does not count as a loss."""
        return all(
            self._tallied(thinking.glance, [option], range(n, n + 1)) == [1] for n in range(trials)
        )

    def grow_tree(self, playouts: int) -> list[Branch]:
        """Let the tree choose the first option too. It stops early once the result is proved."""
        self._tallied(thinking.try_options, [-1], range(playouts))
        words, root = self._wasm.words, self._wasm.register("root")
        first, seat = root + Node.SIZE, self._wasm.register("seat")
        edges = range(first, first + words[root + Node.OPTIONS] * Edge.SIZE, Edge.SIZE)
        return [
            Branch(
                words[edge + Edge.VISITS],
                (words[edge + Edge.MEAN] + searching.FLOOR) / ONE,
                self._share(words[edge + Edge.PROOF], seat),
            )
            for edge in (edges if root else ())
        ]

    def _share(self, proof: int, seat: int) -> float | None:
        """A game that nobody wins is better than a loss."""
        if proof <= 1:
            return 0.01 if proof else None
        return share_of_win(proof & ~1, seat, self.graph.sides)

    def _tallied(
        self, export: Callable[[], int], options: Sequence[int], playouts: range
    ) -> list[int]:
        wasm, at = self._wasm, self._at
        with self._aside():
            wasm.write(at.candidates, array("i", options))
            wasm.write(at.tallies, array("i", bytes(8 * len(options))))
            wasm.set(done=playouts.start, wanted=playouts.stop, root=0)
            wasm.set(candidate=0, candidate_count=len(options))
            wasm.finish(export, thinking.skip_playout)
        return wasm.read(at.tallies, 2 * len(options), "q").tolist()
