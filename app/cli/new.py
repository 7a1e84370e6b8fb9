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

_GAME_AND_TITLE = re.compile(r'^game \w+( "[^"]*")?')
_TEMPLATES = Path(__file__).with_name("templates")


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file will be NAME.rules.")],
    of: Annotated[
        str | None,
        typer.Option("--of", metavar="GAME", help="Make it a house rule for this game or variant."),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option("--like", metavar="GAME", help="Start from a copy of this bundled game."),
    ] = None,
) -> None:
    """Start a house rule, or without --of, a game."""
    if of and like:
        raise UsageError("`--of` makes a house rule and `--like` a whole game. Give one of them.")
    typed = Path(name.removesuffix(".rules")).expanduser()
    word = re.sub(r"[\s-]+", "_", typed.name.strip())
    if not re.fullmatch(r"[^\W\d]\w*", word):
        raise UsageError(f"`{name}` cannot be a name. Use letters, then also digits or `_`.")
    if word in bundled():
        raise UsageError(f"`{word}` is already the name of bundled rules. Choose another.")
    path = typed.with_name(f"{word}.rules")
    title = capitalised(spoken(word))
    files = _copy(like, path, title) if like else {path: _from_template(of, path, title)}
    if taken := [file for file in files if file.exists()]:
        raise UsageError(f"{taken[0]} already exists. Choose another name.")
    for file, text in files.items():
        if len(files) > 1:
            file.parent.mkdir(exist_ok=True, parents=True)
        with file.open("x", encoding="utf-8") as opened:
            opened.write(text)
    path = next(iter(files))
    say(f"Wrote {path}. Edit it in any text editor, then:")
    for command in ("check", "play"):
        say(f"  {pasteable(command, path)}")


def _from_template(of: str | None, path: Path, title: str) -> str:
    import jinja2

    facts = {"name": path.stem, "title": title, "file": shlex.quote(str(path))}
    template = _TEMPLATES / f"{'game' if of is None else 'variant'}.rules.jinja"
    text: str = jinja2.Template(
        template.read_text(encoding="utf-8"), trim_blocks=True, keep_trailing_newline=True
    ).render(facts | ({} if of is None else _starting_points(of, path)))
    return text


def _copy(game: str, path: Path, title: str) -> dict[Path, str]:
    """The main file comes first. A game of several files gets a folder of its own."""
    compiled = compiled_game(load_rules(game))
    if game not in bundled() or compiled.ruleset.variants:
        instead = pasteable("new", path.with_suffix(""), "--of", game)
        raise UsageError(f"`--like` copies a bundled game. To build on {game}, try:\n  {instead}")
    header, texts = compiled.ruleset.game.header.span, dict(compiled.archive.texts)
    lines = texts.pop(header.source.name).split("\n")
    opening = f'game {path.stem} "{title}"'
    lines[header.line - 1] = _GAME_AND_TITLE.sub(opening, lines[header.line - 1])
    folder, home = path.with_suffix("") if texts else path.parent, Path(header.source.name).parent
    others = {folder / Path(name).relative_to(home): text for name, text in texts.items()}
    if folder / path.name in others:
        raise UsageError(f"{game} has a file called {path.name}. Choose another name.")
    return {folder / path.name: "\n".join(lines), **others}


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
