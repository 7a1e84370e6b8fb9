"""`rulewright new`: a house rule or a small game to start from."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.loading import load_rules
from rulewright.dsl.inflection import spoken
from rulewright.dsl.variants.loading import Request
from rulewright.errors import UsageError
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.wording import capitalised
from rulewright.library import DiskLibrary, bundled, bundled_name
from rulewright.terminal.streams import say
from rulewright.text import pasteable

_TEMPLATES = Path(__file__).with_name("templates")


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file will be NAME.rules.")],
    of: Annotated[
        str | None,
        typer.Option("--of", metavar="GAME", help="Make it a house rule for this game or variant."),
    ] = None,
) -> None:
    """Start a house rule, or without --of, a small game."""
    import jinja2

    typed = Path(name.removesuffix(".rules")).expanduser()
    word = re.sub(r"[\s-]+", "_", typed.name.strip())
    if not re.fullmatch(r"[^\W\d]\w*", word):
        raise UsageError(f"`{name}` cannot be a name. Use letters, then also digits or `_`.")
    if word in bundled():
        raise UsageError(f"`{word}` is already the name of bundled rules. Choose another.")
    path = typed.with_name(f"{word}.rules")
    facts = {"name": word, "title": capitalised(spoken(word)), "file": shlex.quote(str(path))}
    template = _TEMPLATES / f"{'game' if of is None else 'variant'}.rules.jinja"
    text = jinja2.Template(
        template.read_text(encoding="utf-8"), trim_blocks=True, keep_trailing_newline=True
    ).render(facts | ({} if of is None else _starting_points(of, path)))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UsageError(f"{path} already exists. Choose another name.") from None
    say(f"Wrote {path}. Edit it in any text editor, then:")
    for command in ("check", "play"):
        say(f"  {pasteable(command, path)}")


def _starting_points(game: str, path: Path) -> dict[str, object]:
    """Real names from the game, so that every suggested edit works as it stands."""
    from rulewright.hooks import sections

    rules = load_rules(game)
    if path.stem in (rules.name, *rules.variants):
        raise UsageError(f"{game} already uses the name `{path.stem}`. Choose another.")
    hooks = [hook for section in sections(rules, None) for hook in section.hooks]
    numbers = [(n, value) for n, value in rules.settings().items() if type(value) is int]
    return {
        "base": _reference(game, path),
        "players": next((count for count in rules.players if count > 1), 1),
        "phase": next(iter(compiled_game(rules).ruleset.declared["phase"])),
        "setting": numbers and dict(zip(("name", "value"), numbers[0], strict=True)),
        "step": next((hook for hook in hooks if hook.sort == "step"), None),
        "decision": next((hook for hook in hooks if hook.sort == "decision"), None),
    }


def _reference(game: str, path: Path) -> str:
    """How the new file names its game. It reads only what is bundled, or in its own folder."""
    found, folder = DiskLibrary().named_file(Request(game)).resolve(), path.resolve().parent
    if name := bundled_name(found):
        return name
    if not found.is_relative_to(folder):
        beside = pasteable("new", found.with_name(path.stem), "--of", game)
        raise UsageError(f"A house rule must lie beside its game's file. Try:\n  {beside}")
    return f'"{found.relative_to(folder).as_posix()}"'
