"""Handing specs to typst, and hearing back which of them had too much text."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from rulewright.codegen.kit.contents import Contents
from rulewright.codegen.kit.imposition import Window
from rulewright.codegen.kit.specs import Spec
from rulewright.dsl import icons
from rulewright.dsl.diagnostics import Diagnostic, series, warning

UNFIT = "<unfit>"
_ENDINGS = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/svg+xml": "svg",
    "image/webp": "webp",
    "image/gif": "gif",
    "application/pdf": "pdf",
}


class Plates:
    """The specs of one run of the typesetter, each once, by number."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._specs: list[Spec] = []
        self._numbers: dict[int, int] = {}

    def number(self, spec: Spec) -> int:
        if id(spec) not in self._numbers:
            self._numbers[id(spec)] = len(self._specs)
            self._specs.append(spec)
        return self._numbers[id(spec)]

    def marks_in(self, marks: list[Spec], window: Window) -> Iterator[Spec]:
        for mark in marks:
            left, top, right, bottom = mark["box"]
            is_across = left < window.x + window.width and right > window.x
            if is_across and top < window.y + window.height and bottom > window.y:
                yield mark | {"place": self.number(mark["place"])} if "place" in mark else mark

    def files(self, job: Mapping[str, object], *, for_pdf: bool = False) -> dict[str, bytes]:
        """All that the typesetter reads, but for its main file."""
        specs, looks = self._contents.specs, self._contents.book.looks
        files = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.typ")}
        pictures = {}
        for wanted in sorted({spec.get("picture", "") for spec in self._specs} - {""}):
            if image := looks.picture(*specs.pictures[wanted], as_pdf=for_pdf):
                pictures[wanted] = f"{wanted}.{_ENDINGS[image.media_type]}"
                files[pictures[wanted]] = image.data
            else:  # only its head had been read
                self._contents.refuse_faulty_looks()
        data = {
            "specs": [spec | {"number": at} for at, spec in enumerate(self._specs)],
            "icons": {name: icons.svg(name, "currentColor") for name in sorted(specs.icons)},
            "pictures": pictures,
            "bleed": self._contents.order.bleed,
            **job,
        }
        return files | {"kit.json": json.dumps(data, ensure_ascii=False).encode(errors="replace")}

    def labels(self, numbers: list[int]) -> list[str]:
        runs = (self._specs[number].get("label", ["a back"]) for number in numbers)
        return ["".join(map(str, label)).replace("\u200b", "") for label in runs]


def unfit_warnings(labels: list[str]) -> list[Diagnostic]:
    if not labels:
        return []
    named = series([f"“{label[:60]}”" for label in dict.fromkeys(labels)])
    message = f"There is too much text on {named}, so it is cut short or too small to read."
    hint = "Shorten it, or give its look a larger `size`, or `hide: rules`."
    return [warning("text-too-long", message, hint=hint)]
