"""Laying out a site, and putting it in the place of an earlier one."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jinja2 import Template

from rulewright.codegen.looks.colours import SUITS
from rulewright.dsl import icons
from rulewright.errors import UsageError
from rulewright.library import BUNDLED_FOLDER
from rulewright.storage import write_atomically
from rulewright.workbench.exporting.bundle import bundle
from rulewright.workbench.exporting.playtest import Playtest
from rulewright.workbench.exporting.runtime import Runtime
from rulewright.workbench.shelf import bundled_listings

_PAGE = Path(__file__).with_name("page")
_STATIC = Path(__file__).parent.with_name("static")
_RECORD = "rulewright-site.json"
_FORMAT = "rulewright site"
_AT_START = ("vendor/pyodide/pyodide.asm.wasm", "python/stdlib.bin", "python/packages.bin")


def export(folder: Path, playtest: Playtest | None, announce: Callable[[str], None]) -> None:
    """Of an earlier export, only the files that it wrote are replaced or removed."""
    earlier = _earlier_files(folder)
    runtime = Runtime(announce)
    paths = runtime.files() | _files_in(bundle(runtime, announce), "python")
    paths |= _files_in(_STATIC, "static") | _files_in(_PAGE, "site")
    paths["offline.js"] = paths.pop("site/offline.js")  # it serves only what lies below it
    files = {place: path.read_bytes() for place, path in paths.items()}
    own = playtest.files if playtest else {}
    # Hosts hide, or take for their own, files of some names.
    shipped = {name: f"game/{number}.bin" for number, name in enumerate(own)}
    files |= {shipped[name]: path.read_bytes() for name, path in own.items()}
    files |= _icons(playtest)
    settings = {
        "start": playtest.start.model_dump_json() if playtest else "",
        "shipped": shipped,
        "holds": playtest.fingerprints if playtest else [],
        "hasIcons": icons.installed(),
        "fonts": [place for place in files if place.endswith(".ttf")],
        "bytesAtStart": sum(len(files[place]) for place in _AT_START),
    }
    files["site/settings.js"] = f"export default {json.dumps(settings)};\n".encode()
    files["index.html"] = _index(playtest).encode()
    files = {place: data for place, data in files.items() if _is_served(place)}
    edition = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    offline = json.dumps({"edition": edition, "files": sorted(files)})
    files["offline.js"] = f"const SITE = {offline};\n".encode() + files["offline.js"]
    _write(folder, files, earlier)


def _is_served(place: str) -> bool:
    return place == "index.html" or not place.endswith((".html", ".jinja"))


def _icons(playtest: Playtest | None) -> dict[str, bytes]:
    """They are large, so a visit starts with the drawings that the site's own rules may name."""
    if not icons.installed():
        return {}
    texts = [path.read_text("utf-8", "replace") for path in BUNDLED_FOLDER.rglob("*.*")]
    text = "\n".join([*texts, *SUITS, *(playtest.texts if playtest else ())]).lower()
    words = {*re.findall("[a-z0-9-]+", re.sub(">.*", "", text).replace("_", "-"))}
    some = {name: {"body": body * (name in words)} for name, body in icons.bodies().items()}
    return {
        "python/some-icons.json": json.dumps({"icons": some, "aliases": {}}).encode(),
        "python/all-icons.json": json.dumps(icons.bodies()).encode(),
    }


def _files_in(folder: Path, prefix: str) -> dict[str, Path]:
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path for path in found}


def _index(playtest: Playtest | None) -> str:
    """The server's page, with relative addresses, and a welcome to read while Python starts."""
    template = Template((_PAGE / "welcome.jinja").read_text("utf-8"), autoescape=True)
    games = [] if playtest else [listing for listing in bundled_listings() if not listing["base"]]
    parts = vars(template.make_module({"playtest": playtest, "games": games}))
    page = (_STATIC / "index.html").read_text("utf-8").replace('"/static/', '"static/')
    page = re.sub("<title>.*</title>", lambda _: parts["title"](), page)
    page = re.sub("<script .*</script>", lambda _: parts["scripts"](), page)
    return page.replace("</header>", f"</header>{parts['welcome']()}", 1)


def _earlier_files(folder: Path) -> set[str]:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return set()
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder / _RECORD).read_bytes())
        if record["format"] == _FORMAT:
            inside = folder.resolve()
            return {p for p in record["files"] if (folder / p).resolve().is_relative_to(inside)}
    raise UsageError(
        f"{folder} is not an earlier export, so it was left alone. Name a new or empty folder."
    )


def _write(folder: Path, files: dict[str, bytes], earlier: set[str]) -> None:
    """The record comes first, so that an export that is cut short can be run again."""

    def record(places: set[str]) -> None:
        data = json.dumps({"format": _FORMAT, "files": sorted(places)}, indent=1)
        write_atomically(folder / _RECORD, data.encode())

    folder.mkdir(parents=True, exist_ok=True)
    record({*files, *earlier})
    for place, data in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(data)
    for place in earlier - files.keys():
        (folder / place).unlink(missing_ok=True)
    record({*files})
