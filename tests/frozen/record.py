"""Adds to the corpus what it lacks: a save, and the names, of each bundled game and variant.

    PYTHONPATH=tests python -m frozen.record

It never replaces a file or a line, since those have been released.
"""

import json
from pathlib import Path

from support import load, play_randomly

import rulewright
from rulewright.hooks import sections
from rulewright.interpreter.game import compiled_game
from rulewright.library import bundled

HERE = Path(__file__).parent
GAMES = [name for name, path in bundled().items() if path.parent.name == name]
UNNAMED = ("seats", "requirement", "limit")


def names_of(name):
    """What a variant can hook, each with the names that it sees there. A variant's are its own."""
    rules = load(name)
    author, names = name if rules.variants else None, {}
    for category, declarations in compiled_game(rules).ruleset.declared.items():
        for path, declaration in declarations.items():
            if declaration.span.variant == author and category not in UNNAMED:
                names[f"{category} {path}"] = {c.name for c in getattr(declaration, "choices", ())}
    for hook in (hook for section in sections(rules, None) for hook in section.hooks):
        if hook.variant == author and hook.sort != "variant":
            names.setdefault(f"{hook.sort} {hook.name}", set()).update(hook.scope or ())
    return names


def released_names(name):
    path, names = HERE / "names" / f"{name}.txt", {}
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else ():
        hook, _, scope = line.partition(":")
        names.setdefault(hook, set()).update(scope.split())
    return names


def standing(game):
    return {"answers": len(game.answers), "scores": game.scores, "winners": game.winners}


if __name__ == "__main__":
    for name in bundled():
        released = released_names(name)
        with (HERE / "names" / f"{name}.txt").open("a", encoding="utf-8") as file:
            for hook, scope in names_of(name).items():
                if hook not in released or scope - released[hook]:
                    print(f"{hook}:", *sorted(scope), file=file)
    for name in GAMES:
        if not (path := HERE / "saves" / f"{name}.save").exists():
            game = play_randomly(rulewright.load(name).new_game(seed=1))
            rulewright.save(game, path)
            path.with_suffix(".json").write_text(json.dumps(standing(game)) + "\n")
