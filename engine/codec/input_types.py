"""The engine's types as JSON input: forgiving of spelling, and of nothing else."""

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar, get_type_hints

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt
from typing_extensions import TypedDict

from engine.codec.validation import Reader, tidy
from engine.events import Event
from engine.moves import Move
from engine.rules.options import Options
from engine.rules.rulesets import ruleset

T = TypeVar("T")


def _tidy_type(value: Any) -> Any:
    if isinstance(value, dict) and (tidied := tidy(value.get("type"))) != value.get("type"):
        return value | {"type": tidied}
    return value


Keyword: TypeAlias = Annotated[T, BeforeValidator(tidy)]
"""A `Literal` that may come in any letter case, and with spaces around it."""

Tagged: TypeAlias = Annotated[T, Field(discriminator="type"), BeforeValidator(_tidy_type)]
"""A union whose members are told apart by their `type`."""

Whole: TypeAlias = StrictInt

RulesetId: TypeAlias = Annotated[
    str, AfterValidator(lambda spelling: ruleset(spelling).id), Field(examples=["mergers"])
]


if TYPE_CHECKING:
    OptionOverrides: TypeAlias = dict[str, str]
else:
    OptionOverrides = TypedDict(
        "OptionOverrides",
        {name: Keyword[choices] for name, choices in get_type_hints(Options).items()},
        total=False,
    )
    OptionOverrides.__doc__ = "Options that differ from the ruleset's own."


_moves: Reader[Move] = Reader(Tagged[Move])
_events: Reader[Event] = Reader(Tagged[Event], unknown_fields=True)


def load_move(value: Any) -> Move:
    """A move from its parsed JSON. Raises `Malformed`."""
    return _moves(value)


def load_event(value: Any) -> Event:
    """An event from its parsed JSON, ignoring fields that it does not know. Raises `Malformed`."""
    return _events(value)
