"""The base of the graph's records. A dataclass would cost a millisecond each to define."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, NoReturn, Self, dataclass_transform

from rulewright.dsl.graph.expressions import Expr


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Record:
    """Has mypy check the fields of each class below it, as it would those of a dataclass."""


class Frozen(_Record):
    """An unchanging record. Its fields are its annotations, and are given by keyword."""

    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: vars(cls).get(name) for name in cls.__annotations__}
        cls._defaults = cls._defaults | own

    def __init__(self, **fields: Any) -> None:
        object.__setattr__(self, "__dict__", self._defaults | fields)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} cannot be changed. Use `replaced`.")

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(fields)})"

    def replaced(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def rewritten(self, rewrite: Callable[[Expr], Expr], **changes: Any) -> Self:
        """A copy with `rewrite` applied to each expression in it, and with `changes` made."""
        fields = vars(self).copy()
        for name, value in fields.items():
            if value and type(value) is not str and name not in changes:
                fields[name] = _rewritten(value, rewrite)
        return type(self)(**fields | changes)

    def expressions(self) -> Iterator[Expr]:
        waiting = list(vars(self).values())
        for value in waiting:
            if type(value) is Expr:
                yield value
            elif type(value) is tuple:
                waiting += value
            elif isinstance(value, Frozen):
                yield from value.expressions()


def _rewritten(value: Any, rewrite: Callable[[Expr], Expr]) -> Any:
    if type(value) is Expr:
        return rewrite(value)
    if type(value) is tuple:
        return tuple([_rewritten(item, rewrite) for item in value])
    return value.rewritten(rewrite) if isinstance(value, Frozen) else value
