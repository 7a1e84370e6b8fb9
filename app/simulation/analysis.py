"""From tallies to estimates, and to the verdict on each difference."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation.endings import with_endings_worded
from rulewright.simulation.figures import Figure, figures_of, whole_win
from rulewright.simulation.jobs import Arm, Job
from rulewright.simulation.public_results import Comparison, Simulation
from rulewright.simulation.results import (
    Difference,
    Estimate,
    Setback,
    Trial,
)
from rulewright.simulation.statistics import FEWEST_GAMES, RISK, Moments, Paired, wilson_interval
from rulewright.simulation.tally import SKILL, TOUCHED, Tally
from rulewright.titles import heading

# The 5% risk of any false finding is shared out. Counts of use are many and matter less, so they
# get a small part of it and do not blunt the test of who wins.
_RISK_FOR_USE = 0.01
_TOUCHED = Figure(TOUCHED, "result", "Games that go another way", share=True)


def simulation(
    trial: Trial, job: Job, arm: Arm, tally: Tally, faults: Mapping[int, str]
) -> Simulation:
    rules = arm.rules()
    figures = with_endings_worded(
        figures_of(rules, trial.players, job.rotated), rules, trial.players
    )
    title, *notices = heading(rules)
    wrong = [("failed", seed) for seed in tally.failed.seeds]
    wrong += [("unfinished", seed) for seed in tally.unfinished.seeds]
    return Simulation(
        trial=trial,
        label=arm.label,
        title=title + _changed_settings(rules),
        game=rules.name,
        variants=rules.variants,
        settings=rules.settings(trial.players),
        notices=tuple(notices),
        blind_decisions=tally.blind_decisions,
        finished=tally.finished,
        failed=tally.failed.count,
        unfinished=tally.unfinished.count,
        figures={
            figure.key: estimate(figure, moments)
            for figure in figures
            if (moments := tally.moments.get(figure.key)) and moments.count
        },
        histograms={key: counts for key, counts in tally.histograms.items() if counts},
        setbacks=tuple(
            Setback(status, seed, job.command(arm, seed), faults.get(seed, ""))
            for status, seed in wrong
        ),
    )


def comparisons(simulations: Sequence[Simulation], tallies: Sequence[Tally]) -> list[Comparison]:
    """Each later ruleset against the first, with Bonferroni's allowance for all together."""
    base, compared = simulations[0], []
    for variant, tally in zip(simulations[1:], tallies[1:], strict=True):
        pairs = ((e.figure, tally.pairs.get(key)) for key, e in variant.figures.items())
        compared.append(
            (variant, [(f, paired) for f, paired in pairs if paired and paired.change.count])
        )
    tests = Counter(figure.group == "use" for _, pairs in compared for figure, _ in pairs)

    def risk(figure: Figure) -> float:
        of_use = figure.group == "use"
        return (_RISK_FOR_USE if of_use else RISK - _RISK_FOR_USE) / tests[of_use]

    return [
        Comparison(
            trial=base.trial,
            base=base,
            variant=variant,
            pairs=max((paired.change.count for _, paired in pairs), default=0),
            tests=tests.total(),
            differences={f.key: _difference(f, paired, risk(f)) for f, paired in pairs},
            touched=_touched(tally),
            skill=_skill(tally, base.trial.players, risk(_TOUCHED) if tests[False] else RISK),
        )
        for (variant, pairs), tally in zip(compared, tallies[1:], strict=True)
    ]


def _touched(tally: Tally) -> Estimate | None:
    moments = tally.trials.get(TOUCHED)
    return estimate(_TOUCHED, moments) if moments and moments.count else None


def _skill(tally: Tally, players: int, risk: float) -> Difference | None:
    figure = Figure(SKILL, "result", "A trained bot's wins against random ones", whole_win(players))
    paired = tally.pairs.get(SKILL)
    if not (paired and paired.change.count):
        return None
    return _difference(replace(figure, share=True), paired, risk)


def _changed_settings(rules: Rules) -> str:
    changed = ", ".join(map(" = ".join, compiled_game(rules).settings.items()))
    return f" ({changed})" if changed else ""


def estimate(figure: Figure, moments: Moments) -> Estimate:
    scale, games = figure.scale, moments.count
    mean = moments.mean / scale
    return Estimate(
        figure=figure,
        games=games,
        mean=mean,
        interval=wilson_interval(mean, games) if figure.share else moments.interval(RISK, scale),
        deviation=moments.deviation / scale,
        least=moments.least / scale,
        most=moments.most / scale,
        used_in=moments.nonzero / games,
    )


def _difference(figure: Figure, paired: Paired, risk: float) -> Difference:
    change, scale = paired.change, figure.scale
    interval, whole = change.interval(risk, scale), change.count * scale
    apart = interval is not None and not interval[0] <= 0 <= interval[1]
    return Difference(
        figure=figure,
        games=change.count,
        before=paired.before / whole,
        after=(paired.before + change.total) / whole,
        change=change.total / whole,
        interval=interval,
        interval_alone=change.interval(RISK, scale),
        clear=apart and change.count >= FEWEST_GAMES,
        identical=not change.nonzero,
    )
