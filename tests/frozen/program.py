"""A program written against the first release, which uses every public name.

It is run in a folder that holds a copy of `rules/`.
"""

import io
from pathlib import Path

import rulewright
from rulewright.adapters import openspiel, pettingzoo


def refused(error_type, call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except error_type as error:
        return error
    raise AssertionError(f"{call} did not raise {error_type}")


def use_rules():
    rules = rulewright.load(game="market", variants=["short_day.rules"], settings={"prize": 3})
    assert isinstance(rules, rulewright.Rules) and 2 in rules.players
    assert (rules.name, rules.title, rules.variants) == ("market", "Market Day", ("short_day",))
    assert rules.settings(players=2)["prize"] == 3
    assert all(warning.severity == "warning" for warning in rules.warnings)

    (result,) = rulewright.run_examples(rules=rulewright.load("market"), only=["dearest_wins"])
    assert isinstance(result, rulewright.ExampleResult) and result.passed and not result.problems
    assert (result.name, result.variant) == ("dearest_wins", None) and not result.broken_by
    assert result.title.startswith("The dearest") and result.log and result.reached

    Path("typo.rules").write_text("variant typo of market\nset prise = 1\n")
    (fault,) = refused(rulewright.RulesError, rulewright.load, "typo.rules").diagnostics
    assert isinstance(fault, rulewright.Diagnostic) and fault.code == "missing-target"
    assert (fault.file, fault.line, fault.column) == ("typo.rules", 2, 5) and fault.span
    assert "prise" in fault.message and "prize" in fault.hint and not fault.related


def use_a_game():
    rules = rulewright.load("market")
    game = rules.new_game(players=2, seed=7, names=["Una"], chance=None)
    assert isinstance(game, rulewright.Game) and game.rules is rules
    assert (game.players, game.seed, tuple(game.names)) == (2, 7, ("Una", "Bo"))
    decision = game.decision
    assert isinstance(decision, rulewright.Decision) and len(game.pending) == 2
    assert (decision.player, decision.name, decision.path) == (1, "ware", "auction.ware")
    assert decision.sealed and not decision.forced and decision.prompt == "Which ware?"
    assert len(decision.labels) == len(decision.options)
    reason = decision.reasons[0]
    assert isinstance(reason, rulewright.Reason) and reason.rule.startswith("auction")
    assert "chooses" in reason.source and reason.line and not reason.variant
    assert reason.file == "market.rules"

    assert refused(rulewright.IllegalAnswer, game.choose, "moon").options == decision.options
    refused(rulewright.CannotUndo, game.undo)
    game.choose(option=decision.options[0], player=1)
    game.undo(player=1)
    assert game.sample(player=1, seed=1).view(1) == game.copy().view(player=1)
    assert set(game.evaluate(expression="p1.hand")) == set(decision.options)
    while not game.over:
        game.choose(game.decision.options[0])
    assert game.finished and len(game.answers) == 4
    assert (list(game.scores), list(game.winners)) == ([2, 4], [2])
    assert list(game.score_parts["purse"]) == [2, 4]

    entry = next(entry for entry in game.log(player=2) if entry.text.startswith("Una offers"))
    assert isinstance(entry, rulewright.LogEntry) and entry.event == "move" and not entry.minor
    assert (entry.rule, entry.file, entry.variant) == ("auction.offer", "market.rules", None)
    assert entry.line and entry.player in (None, 1)

    rulewright.save(game=game, path="market.save", bots=["you", "random"])
    assert rulewright.resume(path="market.save").answers == game.answers
    refused(rulewright.SaveError, rulewright.resume, "market.rules")


def use_a_view():
    view = rulewright.load("market").new_game(2, 7).view(1)
    assert isinstance(view, rulewright.View) and (view.seat, view.phase) == (1, "trading")
    assert tuple(view.asked) == (1, 2) and not view.over and view.box and "stall" in view.zones
    own, other = view.players
    assert isinstance(own, rulewright.PlayerView) and (own.seat, own.name) == (1, "Ann")
    coins, hand = own.state["coins"], own.zones["hand"]
    assert isinstance(coins, rulewright.Reading) and view.state["ledger"].quiet
    assert (coins.label, coins.value, coins.text, own.score) == ("Purse", 0, "0", 2)
    assert isinstance(hand, rulewright.ZoneView) and (hand.kind, hand.label) == ("Ware", "hand")
    piece = hand.pieces[0]
    assert isinstance(piece, rulewright.PieceView) and piece.name == piece.row and piece.label
    assert piece.printed["price"].value and not (piece.face_up or piece.owner or piece.zones)
    assert not other.zones["hand"].pieces[0].row

    picture = view.pictures["map"]
    assert isinstance(picture, rulewright.PictureView) and picture.walls and not picture.size
    assert (picture.label, tuple(picture.grids)) == ("The town", ("town",))
    mark = picture.marks[-1]
    assert isinstance(mark, rulewright.MarkView) and not (mark.toward or mark.radius)
    assert (mark.text, mark.x, mark.y, mark.player) == ("c", 2, 3, 2)


class Sixes(rulewright.ChanceSource):
    def outcome(self, request):
        assert isinstance(request, rulewright.ChanceRequest) and not request.pieces
        assert (request.action, request.number) == ("roll", 0)
        return request.sides


def use_chance():
    def first_roll(chance):
        game = rulewright.load("pig").new_game(2, chance=chance)
        game.choose("roll")
        return game.evaluate("at_stake")

    assert (first_roll(Sixes()), first_roll(rulewright.ScriptedChance([4]))) == (6, 4)
    refused(rulewright.ChanceError, first_roll, rulewright.ScriptedChance([9]))


def use_printing():
    rules = rulewright.load("solo")
    sheet = rulewright.print_sheet(
        rules=rules, sheet="summary", format="html", players=1, paper="letter", templates=None
    )
    assert isinstance(sheet, rulewright.Sheet) and "Solo" in sheet.text and not sheet.warnings
    sheet.save(path="solo.html")
    assert Path("solo.html").read_bytes() == sheet.data
    assert "digraph" in rulewright.draw_graph(rules=rules, format="dot", players=1).text
    Path("rulebook.jinja").write_text("{{ nothing_of_the_sort }}")
    refused(rulewright.PrintError, rulewright.print_sheet, rules, templates=".")


class First(rulewright.Bot):
    def __init__(self, stream):
        self.stream = stream

    def choose(self, situation):
        assert isinstance(situation, rulewright.Situation) and situation.name == "ware"
        assert situation.sample(1).view(situation.seat) == situation.view()
        return situation.options[0]


def use_simulation():
    base, rich = (rulewright.load("market", settings={"prize": prize}) for prize in (2, 9))
    rows, calls = io.StringIO(), []
    result = rulewright.simulate(
        rules=base,
        games=4,
        players=2,
        bots=[First, "random"],
        seed=1,
        engine="interpreter",
        jobs=1,
        cluster=None,
        csv=rows,
        progress=lambda played, wanted: calls.append((played, wanted)),
        cancel=lambda: False,
    )
    assert isinstance(result, rulewright.Simulation) and calls[-1] == (4, 4)
    assert (result.finished, result.failed, result.unfinished, result.stopped) == (4, 0, 0, False)
    assert (result.game, result.settings["prize"]) == ("market", 2) and "Market Day" in result.title
    assert result.label and result.notices and not (result.variants or result.setbacks)
    assert sum(result.win_rates) == 1 and result.figures["decisions"].mean == 4
    assert result.histograms and result.trial.seed == 1 and len(rows.getvalue().splitlines()) == 5
    assert list(result.simulations) == [result]

    change = rulewright.compare(base=base, variant=rich, games=40, seed=1, jobs=1)
    assert isinstance(change, rulewright.Comparison) and change.pairs == 40 and change.tests
    assert change.differences["score"] in change.changes
    assert change.differences["score"].interval[0] > 0
    assert change.variant.figures["score"].mean > change.base.figures["score"].mean
    assert change.sentences and "<svg" in change.html() and change.as_data()["differences"]

    swept = rulewright.sweep(rules=base, setting="prize", values=[3, 4], games=4, base=rich, jobs=1)
    assert isinstance(swept, rulewright.Sweep) and swept.setting == "prize"
    assert len(swept.comparisons) == 2
    error = refused(
        rulewright.SimulationError, rulewright.simulate, rulewright.load("pig"), bots=[First]
    )
    assert not (error.partial and error.partial.finished)


def use_adapters():
    rules, sizes = rulewright.load("kuhn_poker"), {"numbers": 8, "spares": 2}
    env = pettingzoo.env(rules=rules, players=2, payoff="score", render_mode="ansi", **sizes)
    env.reset(seed=1)
    assert env.agent_selection == "player_0" and not env.game.over
    assert len(env.observe("player_0")["observation"]) == len(env.observation_names)
    assert len(env.observe("player_0")["action_mask"]) == len(env.action_names)
    game = openspiel.game(
        rules=rules, players=2, payoff="score", max_payoff=2, zero_sum=True, **sizes
    )
    assert game.max_utility() == 2 and game.new_initial_state().is_chance_node()


def use_literal_printing():
    rules = rulewright.load("market")
    assert rulewright.print_sheet(rules, literal=True).text != rulewright.print_sheet(rules).text


def use_shapes_and_clues():
    game = rulewright.load("table_talk.rules").new_game(seed=1)
    game.choose("1")
    view = game.view(1)
    brow, fist = view.players[0].zones["brow"], view.players[1].zones["fist"]
    assert brow.numbered and fist.uncounted and not brow.uncounted
    assert brow.pieces[0].clues["rank"].value == [1]
    isle = view.pictures["isle"]
    assert isle.aspect > 1 and len(isle.marks[0].outline) == 6 and isle.marks[0].tint == 0


def use_trained_bots():
    parts, rules = [], rulewright.load("market")
    result = rulewright.simulate(rules, 2, bots="trained:1,search:5", training=parts.append, jobs=1)
    assert result.finished == 2 and not result.blind_decisions and max(parts, default=1) == 1


def use_a_kit():
    new, old = rulewright.load("redressed"), rulewright.load("dressed")
    made = rulewright.print_sheet(
        new, "kit", "png", only=["Card"], since=old, backs="fold", bleed=1, low_ink=True
    )
    made.save("faces")
    assert Path("faces/faces/dawn.png").read_bytes() == made.files["faces/dawn.png"]


USES = (use_rules, use_a_game, use_a_view, use_chance, use_printing, use_simulation, use_adapters)
USES += (use_shapes_and_clues, use_literal_printing)
USES += (use_trained_bots,)
USES += (use_a_kit,)


def use_balance_and_tune():
    rules, options = rulewright.load("market"), {"bots": "random", "seed": 1, "jobs": 1}
    study = rulewright.balance(rules, games=60, seconds=600, **options)
    assert isinstance(study, rulewright.Balance) and study.unit == "wins" and study.has_luck
    assert all(p.name and p.interval[0] <= p.worth <= p.interval[1] for p in study.pieces)
    assert not (study.ladder or study.favoured) and study.shape.no_choice < 1
    assert len(study.options) == len(study.as_data()["options"])
    games = study.games
    assert games.rivals * games.even_share <= 1.001 and not games.favoured_seats(by=0.5)
    assert games.endings and games.out_of_rounds <= games.finished

    tuned = rulewright.tune(
        rules, vary={"rounds": [1, 2]}, aims="level", games=30, name="t", **options
    )
    assert isinstance(tuned, rulewright.Tuning) and tuned.best in tuned.candidates
    assert "set rounds" in tuned.variant and tuned.is_met == tuned.after[0].is_met
    assert len(tuned.before) == len(tuned.after) == 1
    assert tuned.confirmation.touched.games == 60 and tuned.confirmation.skill is None
    assert rulewright.simulate(rules, 2, bots="random,trained:1", rotate=True).trial.rotated


USES += (use_balance_and_tune,)


def use_rewrites_and_links():
    Path("wordy.rules").write_text("variant wordy of market\nset prize = 3 coins\n")
    (fault,) = refused(rulewright.RulesError, rulewright.load, "wordy.rules").diagnostics
    assert fault.rewrite == "set prize = 3"
    rules, site = rulewright.load("short_day"), "https://games.test/"
    assert f"{site}#rule=" in rulewright.print_sheet(rules, "changes", site=site).text


USES += (use_rewrites_and_links,)


def use_aims_and_cells():
    aims = ["length=4", "turns=2", "margin=1..6", "measure.takings=4", "worth.pepper=5%"]
    cells, options = {"pepper.price": [2, 3], "wool.copies": [4]}, {"bots": "random", "jobs": 1}
    tuned = rulewright.tune(rulewright.load("market"), cells, aims, games=30, seed=1, **options)
    assert len(tuned.after) == len(aims) and len(tuned.candidates) == 2


def use_pickles():
    import pickle

    env = pettingzoo.env(pickle.loads(pickle.dumps(rulewright.load("kuhn_poker"))))
    env.reset(seed=1)
    assert pickle.loads(pickle.dumps(env)).game.view(1) == env.game.view(1)


USES += (use_aims_and_cells, use_pickles)


def use_a_hurried_tuning():
    rules, options = rulewright.load("pig"), {"bots": "random", "seed": 1, "jobs": 1}
    tuned = rulewright.tune(rules, {"goal": range(5, 60)}, "length=20", seconds=1e-6, **options)
    assert tuned.out_of_time and tuned.best


USES += (use_a_hurried_tuning,)
