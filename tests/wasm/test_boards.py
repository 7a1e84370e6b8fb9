"""On random maps, both engines give what plain searches give."""

import random
from itertools import combinations

import pytest
from support import failures, rules_from
from wasm_lockstep import examples_in_step

TOWNS = ["ash", "elm", "fir", "oak", "yew", "box_hill", "bay"]
GAME = """language 1
game roads for 2 players
kind Town
kind Road:
  length: number
map shire of Town:
  | {} |
links ways of Road on shire
define score(player: Player) = 0
define winners = players
phase play: do nothing
pieces Road:
  | name | from | to | length |
"""


def steps_from(start, roads, allowed):
    steps = {start: 0}
    for town in (queue := [start]):
        ends = (end for *pair, _ in roads if town in pair for end in pair)
        for end in (end for end in ends if end in allowed and end not in steps):
            steps[end] = steps[town] + 1
            queue.append(end)
    return steps


def longest_from(town, roads, stops):
    best = 0
    for at, (*ends, length) in enumerate(roads):
        if town in ends:
            beyond, rest = ends[ends[0] == town], roads[:at] + roads[at + 1 :]
            best = max(best, length + (0 if beyond in stops else longest_from(beyond, rest, stops)))
    return best


@pytest.mark.parametrize("seed", range(4))
def test_distances_regions_and_trails(seed):
    rng = random.Random(seed)
    pairs = rng.choices([*combinations(TOWNS, 2)], k=rng.randint(4, 9))
    roads = [(*pair, rng.randint(1, 5)) for pair in pairs]
    text = GAME.format(" | ".join(TOWNS))
    text += "".join(f"  | way_{n} | {a} | {b} | {far} |\n" for n, (a, b, far) in enumerate(roads))
    text += "example searches:\n"
    for start in TOWNS:
        goal, shut = rng.choice(TOWNS), rng.sample([town for town in TOWNS if town != start], 2)
        kept = [town for town in TOWNS if town not in shut]
        steps, stops = steps_from(start, roads, kept), "(shire where it.owner is p1)"
        groups = {frozenset(steps_from(town, roads, kept)) for town in kept}
        longest = max(longest_from(town, roads, shut) for town in TOWNS)
        text += f"""\
  for town in shire: set town.owner = p1 if town is in [{", ".join(shut)}] else p2
  expect distance({start}, {goal}, it.owner is p2) is {steps.get(goal, "nothing")}
  expect count(region({start}, it.owner is p2)) is {len(steps)}
  expect count(regions(shire - {stops})) is {len(groups)}
  expect longest_trail(ways, it.length, {stops}) is {longest}
"""
    rules = rules_from(text)
    assert failures(rules) == ""
    assert examples_in_step(rules) > 1
