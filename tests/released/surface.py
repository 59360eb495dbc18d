"""The names that programs rely on, as lines of text that stay true while those programs work.

`names.txt` has the last release's: all of `openapi/`, and the other names that its user docs show.
At a release, write it anew with `python -m tests.released.surface`. For a break that the changelog
gives an upgrade step for, delete its lines.
"""

import inspect
import re
from dataclasses import fields, is_dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer
from prometheus_client.metrics import MetricWrapperBase

import engine
from app.environment import variables_for
from app.runtime import metrics
from app.settings import Settings
from boardroom import analysis, client, rl
from boardroom.bots import shark, steady
from boardroom.bots.house import HOUSE_BOTS
from boardroom.cli.commands import command_line
from boardroom.wire.problems import PROBLEMS
from tests.support.schemas import ASYNCAPI, OPENAPI, OPERATIONS
from tests.support.servers import ROOT

LIST = Path(__file__).with_name("names.txt")
DEVELOPER_DOCS = ("design.md", "performance.md")

# The docs name the public members of these classes. Their other members may change.
MEMBERS = {
    engine.State: "rules players turn_order move_number turn to_act phase resigned result",
    engine.Tile: "column row",
    engine.Tally: "start after knowledge holdings",
    client.Entry: "stamp event",
    rl.Environment: "knowledge record",
    rl.Observation: "",
}
# Programs only receive values of the other classes, so those may gain fields in any place.
FOR_USERS_TO_MAKE = (
    *get_args(engine.Move),
    *(engine.Dealer, engine.Record, engine.Tile, client.Client, client.Clock),
)


def surface():
    return {*in_the_specs(), *outside_the_specs()}


def documented_surface():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text() for page in pages if page.name not in DEVELOPER_DOCS)
    shown = words_in_code(text)
    return {*in_the_specs(), *(line for line in outside_the_specs() if names_in(line) <= shown)}


def in_the_specs():
    return (*routes(), *messages(), *schemas())


def outside_the_specs():
    return (*commands(), *settings(), *metric_names(), *python())


def words_in_code(markdown):
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", markdown, re.DOTALL))
    words = {*re.findall(r"\w+", code), *re.findall(r"[\w-]+", code)}
    # The docs give settings and metrics without their prefix, and counters with their suffix.
    words |= {f"{prefix}{word}" for word in words for prefix in ("BOARDROOM_", "boardroom_")}
    return words | {word.removesuffix("_total") for word in words}


def names_in(line):
    """The words that the docs must show for a line to be held."""
    match line.split():
        case ["python", name, "takes", argument, *_]:
            return {*name.split(".")[-2:], argument}
        case ["python", name, *_]:
            return {*name.split(".")[-2:]}
        case ["command", *words, "takes", option] if option.startswith("-"):
            return {*words, option}
        case ["command", *words]:
            return {*takewhile(lambda word: word not in ("takes", "requires"), words)}
        case ["setting", variable]:
            return {variable.removesuffix("_FILE")}
        case ["house", "bot", name] | [_, name, *_]:
            return {name}


def routes():
    for name, (method, path, operation) in OPERATIONS.items():
        yield f"route {name} is {method} {path}"
        parameters = operation.get("parameters", ())
        yield f"route {name} requires {listed(p['name'] for p in parameters if p['required'])}"
        for parameter in parameters:
            yield f"route {name} takes {parameter['in']} {parameter['name']}"
        for media in operation.get("requestBody", {}).get("content", {}).values():
            yield f"route {name} takes body {kind_of(media['schema'])}"
        for status, answer in operation["responses"].items():
            if status < "400":
                shapes = (kind_of(media["schema"]) for media in answer.get("content", {}).values())
                yield f"route {name} answers {status} {listed(shapes)}"
                yield from (f"route {name} sets {header}" for header in answer.get("headers", ()))
    yield from (f"problem {code} is {status}" for code, (status, _) in PROBLEMS.items())


def messages():
    for name, message in ASYNCAPI["components"]["messages"].items():
        yield f"message {name} is {kind_of(message['payload'])}"


def schemas():
    every = OPENAPI["components"]["schemas"] | ASYNCAPI["components"]["schemas"]
    for name, schema in every.items():
        for member in schema.get("oneOf", ()):
            yield f"schema {name} may be {kind_of(member)}"
        if schema.get("additionalProperties") is False:  # Only input is closed.
            yield f"schema {name} requires {listed(schema.get('required', ()))}"
        for field, shape in schema.get("properties", {}).items():
            yield f"field {name}.{field} is {kind_of(shape)}"
            yield from (f"field {name}.{field} may be {word}" for word in shape.get("enum", ()))


def kind_of(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return "|".join(map(kind_of, choices))
    return f"[{kind_of(schema['items'])}]" if "items" in schema else schema.get("type", "any")


def commands(command=None, name="boardroom"):
    command = command or typer.main.get_command(command_line())
    yield f"command {name} requires {listed(p.opts[0] for p in command.params if p.required)}"
    for parameter in command.params:
        for spelling in (*parameter.opts, *parameter.secondary_opts):
            yield f"command {name} takes {spelling}"
    if isinstance(command, typer.core.TyperGroup):
        context = typer.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}")


def settings():
    for name in Settings.model_fields:
        yield from (f"setting {variable}" for variable in variables_for(name))


def metric_names():
    for metric in vars(metrics).values():
        if isinstance(metric, MetricWrapperBase):
            (family,) = metric.describe()
            yield f"metric {family.name} is a {family.type} by {listed(metric._labelnames)}"


def python():
    for module in (engine, client, analysis, rl):
        for name in module.__all__:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))
    for event in get_args(engine.Event):
        yield from described(f"engine.events.{event.__name__}", vars(engine.events)[event.__name__])
    for function in (steady.steady, shark.shark, shark.search, shark.analyse):
        yield from described(f"{function.__module__}.{function.__name__}", function)
    yield from (f"house bot {name}" for name in HOUSE_BOTS)
    yield from (f"ruleset {name}" for name in engine.RULESETS)


def described(name, value):
    yield f"python {name}"
    if get_origin(value) is Literal:
        yield from (f"python {name} may be {word}" for word in get_args(value))
    elif inspect.isroutine(value):
        yield from arguments(name, value)
    elif inspect.isclass(value):
        if issubclass(value, Exception):
            yield from (f"python {name} is a {base.__name__}" for base in value.__mro__[1:-2])
            set_on_it = re.findall(r"self\.([a-z]\w*) =", inspect.getsource(value))
            yield from (f"python {name}.{attribute}" for attribute in set_on_it)
        elif value in FOR_USERS_TO_MAKE:
            yield from arguments(name, value)
        for member in members(value):
            yield from described(f"{name}.{member}", getattr(value, member))


def members(kind):
    if kind in MEMBERS:
        return MEMBERS[kind].split()
    inherited = [field.name for field in fields(kind)] if is_dataclass(kind) else []
    if kind is client.Client:
        inherited = dir(kind)
    return [name for name in {*vars(kind), *inherited} if not name.startswith("_")]


def arguments(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.name for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    awaited = "async " * inspect.iscoroutinefunction(function)
    yield f"python {name} {awaited}requires {listed(required)}"
    for place, parameter in enumerate(parameters, 1):
        by_place = parameter.kind == parameter.POSITIONAL_OR_KEYWORD
        yield f"python {name} takes {parameter.name}" + f" in place {place}" * by_place


def listed(names):
    return ", ".join(sorted(names)) or "nothing"


if __name__ == "__main__":
    LIST.write_text("".join(f"{line}\n" for line in sorted(documented_surface())))
