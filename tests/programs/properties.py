"""What must hold of every well-typed program. Each property raises if it does not.

A fault in play is allowed, as long as it is a `RulesError` with a place.
"""

import io
import json
import random
import re
import warnings
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace

from browser_view import sent_to
from secrecy.properties import SAMPLERS
from wasm_lockstep import examples_in_step, play_in_step

import rulewright
from rulewright.bots import strategies_of
from rulewright.bots.engines import ENGINES
from rulewright.dsl.formatting.formatter import formatted
from rulewright.dsl.source import Source
from rulewright.hooks import sections
from rulewright.interpreter import saves
from rulewright.interpreter.game import compiled_game, game_state
from rulewright.interpreter.machine import Executable
from rulewright.interpreter.worlds.sampling import NoOtherWorld
from rulewright.lint import lint
from rulewright.sheets import GRAPH_FORMATS, SHEETS
from rulewright.terminal.display import Display
from rulewright.terminal.menu import Menu
from rulewright.terminal.reference import Reference
from rulewright.terminal.screen import Screen

DECISIONS = 40
# A name with an underscore, `it.rank`, a call, a brace, or one of our own objects.
RAW_FORMULA = re.compile(r"[^\W\d_]\\?_\w|\b[a-z]\w*\.[a-z]\w|\w\((?!e?s\))|[{}]|[a-z] None\b")
MARKUP = re.compile(r'(?s)```mermaid.*?```|<a id="[^"]*">|\]\(#[^)]*\)')


@contextmanager
def faults_allowed():
    try:
        yield
    except rulewright.RulesError as error:
        assert all(d.file and d.message for d in error.diagnostics), f"no place: {error}"


def positions(program, rules):
    """One random game, at its start and after each decision. It stops at a fault."""
    rng, game = random.Random(program.seed), None
    with faults_allowed():
        game = rules.new_game(rng.choice(rules.players), program.seed)
    for _ in range(DECISIONS if game else 0):
        yield game
        if game.over:
            return
        decision, before = rng.choice(game.pending), game_state(game).machine.image()
        try:
            game.choose(rng.choice(decision.options), decision.player)
        except rulewright.RulesError:
            assert game_state(game).machine.image() == before, "a fault changed the game"
            return


def last_position(program, rules):
    return next(reversed(list(positions(program, rules))), None)


def can_be_played(program, rules):
    rules.settings()
    for result in rulewright.run_examples(rules):
        assert result.passed != bool(result.problems), "an example fails without a reason"
    for game in positions(program, rules):
        for decision in game.pending:
            assert len(set(decision.options)) == len(decision.options), "two options share a name"
            with faults_allowed():
                assert len(decision.labels) == len(decision.options), "an option has no label"
                assert decision.prompt and decision.reasons and decision.forced in (True, False)
        with faults_allowed():
            assert all(len(part) == len(game.scores) for part in game.score_parts.values())
            assert game.finished or not game.winners, "a game in play has winners"


def can_be_watched(program, rules):
    """Looking changes nothing, and a log read as the game goes on is the log read at its end."""
    game = None
    for game in positions(program, rules):
        before = game_state(game).machine.image()
        with faults_allowed():
            game.view(len(game.answers) % (game.players + 1))
        game.log(1)
        assert game_state(game).machine.image() == before, "looking changed the game"
    if game:
        assert game.log(1) == game.copy().log(1), "the log depends on when it is read"
        assert game.log() and game.log(0)


def can_be_drawn(program, rules):
    for game in positions(program, rules):
        if not len(game.answers) % 8 or game.over:
            with faults_allowed():
                json.dumps(sent_to(game, len(game.answers) // 8 % (game.players + 1)))


def can_be_sampled(program, rules):
    for game in positions(program, rules):
        if len(game.answers) % 4:
            continue
        seat = len(game.answers) // 4 % game.players + 1
        with faults_allowed():
            sample = game.sample(seat, program.seed)
            # Scores and pictures show whatever their formulas read, and these may read secrets.
            assert _table(sample.view(seat)) == _table(game.view(seat)), "a sample looks different"
            for _ in range(5):
                if not sample.over:
                    sample.choose(sample.decision.options[-1])
            sample.log(seat)


def is_sampled_fairly(program, rules):
    """A sample is a twin of its game, so the two must have the same samples, on either engine."""
    if game := last_position(program, rules):
        seat = program.seed % game.players + 1
        with faults_allowed(), warnings.catch_warnings(action="error"), suppress(NoOtherWorld):
            twin = SAMPLERS["fast"](game, seat, 1)
            one, other = SAMPLERS["fast"](twin, seat, 2), SAMPLERS["interpreter"](game, seat, 2)
            assert game_state(one).machine.image() == game_state(other).machine.image()


def _table(view):
    return view.state, view.zones, [(player.state, player.zones) for player in view.players]


def can_be_saved_and_undone(program, rules):
    if game := last_position(program, rules):
        resumed, _ = saves.loads(saves.dumps(game), "saved.json")
        assert game_state(resumed).machine.image() == game_state(game).machine.image(), (
            "the save replays to another state"
        )
        with suppress(rulewright.CannotUndo):
            resumed.undo()
            for seat, _, option in game.answers[len(resumed.answers) :]:
                resumed.choose(option, seat)
            assert game_state(resumed).machine.image() == game_state(game).machine.image(), (
                "undoing and redoing changes the state"
            )


def can_be_checked_and_listed(_program, rules):
    assert all(problem.message for problem in lint(rules, rules.players))
    with faults_allowed():
        assert any(section.hooks for section in sections(rules, None))


def can_be_played_at_a_terminal(program, rules):
    screen, display = Screen(), None
    with redirect_stdout(io.StringIO()), faults_allowed():
        for game in positions(program, rules):
            display = display or Display(game, screen)
            if game.over:
                display.ending(1)
            elif not len(game.answers) % 8:
                decision, reference = game.decision, Reference(rules, game.players)
                menu = Menu(decision.options, decision.labels)
                display.turn(decision, menu)
                info = reference.info(game.view(decision.player), "", (decision, menu))
                screen.show(info, reference.why(decision))


def can_be_played_by_agents(program, rules):
    from rulewright.adapters import pettingzoo  # slow to import

    with faults_allowed():
        environment = pettingzoo.env(rules, spares=2)
        environment.reset(seed=program.seed)
        for agent in environment.agent_iter(DECISIONS):
            seen, _, finished, cut_short, _ = environment.last()
            assert environment.observation_space(agent).contains(seen)
            environment.step(None if finished or cut_short else seen["action_mask"].argmax())


def is_simulated_alike(program, rules):
    options = {"players": rules.players[-1], "seed": program.seed, "jobs": 1}
    options["bots"] = [*strategies_of(rules), "random"][:2]
    with faults_allowed():
        fast, plain = (rulewright.simulate(rules, 4, engine=name, **options) for name in ENGINES)
        assert (fast.figures, fast.histograms) == (plain.figures, plain.histograms)
        assert str(fast) and fast.html() and json.dumps(fast.as_data())


def can_be_played_by_bots(program, rules):
    options = {"seed": program.seed, "jobs": 1}
    with faults_allowed():
        assert str(rulewright.simulate(rules, 2, bots="search:8,trained:1", **options))
        assert rulewright.balance(rules, 40, bots="trained:1", **options).html()


def prints_as_english(_program, rules, sheet="rulebook"):
    for line in MARKUP.sub("", rulewright.print_sheet(rules, sheet).text).splitlines():
        raw = RAW_FORMULA.search(line)
        assert not raw, f"a raw formula is printed: {raw[0]} in {line}"


def prints_the_other_sheets(program, rules):
    for sheet in SHEETS[1:]:
        if sheet != "changes" or rules.variants:
            prints_as_english(program, rules, sheet)
    for format_ in GRAPH_FORMATS:
        assert rulewright.draw_graph(rules, format_).text


def prints_as_pages(program, rules):
    sheet = SHEETS[program.seed % len(SHEETS)]
    if sheet != "changes" or rules.variants:
        page = rulewright.print_sheet(rules, sheet, "html", players=rules.players[-1]).text
        assert "<b> &" not in page and "<more>" not in page, "the author's text became markup"
        assert rulewright.print_sheet(rules, sheet, "pdf").data.startswith(b"%PDF")


def formats_to_the_same_game(program, rules):
    files = dict(program.files)
    for name in (name for name in files if name.endswith(".rules")):
        files[name] = formatted(Source(name, _untidied(files[name], random.Random(program.seed))))
        assert formatted(Source(name, files[name])) == files[name], "formatting twice differs"
    games = [last_position(program, r) for r in (rules, replace(program, files=files).load())]
    before, after = (game and game_state(game).machine.image() for game in games)
    assert before == after, "formatting changed the game"


def _untidied(text, rng):
    """The same rules with a wider indent, comments, and blank lines."""
    lines = [re.sub(r"^ +", lambda margin: margin[0] * 2, line) for line in text.splitlines()]
    return "".join(line + rng.choice(("\n",) * 8 + ("\n\n\n", "\n# so\n")) for line in lines)


def engines_agree(program, rules):
    executable = compiled_game(rules).built(
        Executable, rules.players[program.seed % len(rules.players)]
    )
    for seed in range(4):
        play_in_step(executable, seed, 2 * DECISIONS, any_order=seed == 3)
    if program.seed % 4 == 0:
        play_in_step(executable, 4, 2 * DECISIONS, counting=True)


def engines_agree_on_examples(_program, rules):
    with faults_allowed():
        examples_in_step(rules)


QUICK = (
    can_be_played,
    prints_as_english,
    formats_to_the_same_game,
    engines_agree,
    engines_agree_on_examples,
)
SLOW = (
    can_be_watched,
    can_be_drawn,
    can_be_sampled,
    is_sampled_fairly,
    can_be_saved_and_undone,
    prints_the_other_sheets,
    prints_as_pages,
)
OF_COMMANDS = (
    can_be_checked_and_listed,
    can_be_played_at_a_terminal,
    can_be_played_by_agents,
    is_simulated_alike,
    can_be_played_by_bots,
)
PROPERTIES = (*QUICK, *SLOW, *OF_COMMANDS)
