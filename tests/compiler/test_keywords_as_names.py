"""A `language 1` file keeps its meaning, whatever words later releases give a meaning to."""

import re
from string import Template

import pytest
from support import failures, play_randomly, rules_from

from rulewright.dsl.builtins import FIELDS, FUNCTIONS, NAMES
from rulewright.dsl.syntax.keywords import every_word

FIRST_WORDS = """
    ability able abs add after all allow and answer any as asking assume at attribute before by
    cancel cannot cell change choices choose chooses column count counting credit decisions
    declining define dice do down draw each elif else empty end event example expect face false
    first for forbid from game game_over give gives grid has highest holder if in include instead is
    kind knows labelled language last let limit line list lowest max may measure measuring min mod
    modifier move name neighbors neighbours no not nothing notice of once option or over owner part
    phase picture pieces player Player players players_after position possible prefer put quietly
    radius reach remove repeat replace require reveal roll row rule say saying seat seats set
    setting show shuffle skipping sorted sqrt state step subtract sum take then times to top total
    toward trigger true turns unique until up variant when where while with yes zone
"""
WORDS = {*" ".join(every_word()).split(), *FUNCTIONS, *NAMES, *FIELDS}
WORDS |= {"whether", "teams", "spot"}
LATER_WORDS = sorted(WORDS - set(FIRST_WORDS.split()))

# Each `$name` is a position in which an author names something. It has only the first forms.
GAME = """
    language 1
    game $game "Names" for 2 players
    setting $setting = 2
    choices Suit: $choice, spades
    kind $kind:
      $attribute: number
      suit: Suit = $choice
      state $mark: number = 0
    kind Player:
      state $purse: number = $setting
      zone $hand: $kind, seen by owner
    zone $zone: $kind, hidden
    state $state: number = 0
    pieces $kind in $zone:
      | name  | copies | $attribute |
      | $row  | 1      | 5          |
      | small | 7      | 1          |
    define $define($parameter: Player) = $parameter.$purse + count($parameter.$hand)
    define $constant = $setting + 1
    modifier $modifier of $define($parameter) = $define + 1 when $state > 1
    define score(player: Player) = total of:
      $part = $define(player) + $state + sum($item.$mark for $item in $kind)
    define winners = players with highest score(it)
    measure $measure = $state
    event $event(card: $kind)
    ability $row.$event: add 3 to $state
    phase $phase:
      shuffle $zone
      take turns as $player from p1 counting $lap until $lap > $setting and $state > 0:
        move top($zone, 2) to $player.$hand
        do $rule($player)
    rule $rule($player: Player):
      step $step:
        $player chooses $decision from $player.$hand where it.suit is $choice
        reveal $decision
        reveal $decision to $player
        let $local = $decision.$attribute
        if $local > 0 and $local < $constant: set $decision.$mark = $local
        do $event($decision)
      $player chooses $menu:
        option $option: add $local to $player.$purse
        option idle: end $rule
    trigger $trigger after $rule.$step: add 1 to $state
    forbid $rule.$decision as $forbid if possible when it is not $row
    example $example:
      put $row in p1.$hand
      answer p1 with $option
      do $rule(p1)
      expect $state is 4 and p1.$purse is 7
"""
POSITIONS = sorted(set(re.findall(r"\$(\w+)", GAME)))


def outcome(names):
    rules = rules_from(Template(GAME).substitute(names))
    game = play_randomly(rules.new_game(seed=1))
    return failures(rules), game.scores, len(game.answers)


@pytest.fixture(scope="module")
def plain():
    found = outcome({position: f"my_{position}" for position in POSITIONS})
    assert found[0] == ""
    return found


@pytest.mark.parametrize("turn", range(len(LATER_WORDS)), ids=LATER_WORDS)
def test_later_words_serve_as_names(turn, plain):
    """The words move along by one each time, so each comes to every position."""
    names = dict(zip(POSITIONS, LATER_WORDS[turn:] + LATER_WORDS[:turn], strict=False))
    assert outcome(names | {"kind": names["kind"].capitalize()}) == plain
