"""Having a module count the values of readings."""

import struct
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence

from rulewright.codegen.wasm.hosting.instance import Instance
from rulewright.codegen.wasm.runtime import counting
from rulewright.codegen.wasm.runtime.base import Constants
from rulewright.interpreter.engines.outcomes import OutcomeColumns
from rulewright.interpreter.engines.readings import Count

_STEP, _FOUND = struct.Struct("<4i2q"), struct.Struct("<qi4x")


def count(
    wasm: Instance,
    at: Constants,
    games: OutcomeColumns,
    base: OutcomeColumns | None,
    plan: Sequence[Count],
) -> list[Counter[int]]:
    counters = [Counter[int]() for _ in plan]
    steps = (_STEP.pack(*c.reading, *c.base_reading, c.weight, c.base_weight) for c in plan)
    wasm.write(at.plan, array("i", b"".join(steps)))
    width, base_width = games.layout.size, 0 if base is None else base.layout.size
    most = min(counting.MOST_GAMES, counting.ROOM // max(width, base_width))
    for first in range(0, len(games), most):
        last = min(first + most, len(games))
        wasm.write(at.counted, games.records(first, last))
        if base is not None:
            wasm.write(at.counted_base, base.records(first, last))
        wasm.set(done=0, planned=len(plan), wanted=last - first, width=width, base_width=base_width)
        step = 0
        for value, times in _found(wasm, at):
            if times:
                counters[step][value] += times
            else:
                step += 1
    return counters


def _found(wasm: Instance, at: Constants) -> Iterator[tuple[int, int]]:
    is_done = False
    while not is_done:
        is_done = wasm.call(counting.count)
        yield from _FOUND.iter_unpack(wasm.words[at.found : wasm.register("writing")])
