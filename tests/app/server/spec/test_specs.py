"""The OpenAPI and AsyncAPI files are complete, and true to their own examples."""

import re

import pytest

from boardroom.wire.problems import PROBLEMS
from tests.support.schemas import ASYNCAPI, OPENAPI, OPERATIONS, validator

DOCUMENTS = pytest.mark.parametrize("document", [OPENAPI, ASYNCAPI], ids=["openapi", "asyncapi"])


def objects_in(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, dict | list):
            yield from objects_in(item)


@DOCUMENTS
def test_every_reference_leads_somewhere(document):
    references = {each["$ref"] for each in objects_in(document) if "$ref" in each}
    assert references
    for reference in references:
        target = document
        for step in reference.split("/")[1:]:
            target = target[step]
        assert isinstance(target, dict)


@DOCUMENTS
def test_every_example_fits_its_schema(document):
    schemas = [each for each in objects_in(document["components"]["schemas"]) if "examples" in each]
    assert len(schemas) > 10
    for schema in schemas:
        for example in schema["examples"]:
            validator(document, schema).validate(example)


def test_every_socket_message_has_an_example_that_fits():
    for message in ASYNCAPI["components"]["messages"].values():
        assert message["examples"]
        for example in message["examples"]:
            validator(ASYNCAPI, message["payload"]).validate(example["payload"])


@pytest.mark.parametrize("name", ["Move", "Event"])
def test_moves_and_events_are_tagged_unions(name):
    union = OPENAPI["components"]["schemas"][name]
    assert union["discriminator"]["propertyName"] == "type"
    assert set(union["discriminator"]["mapping"].values()) == {m["$ref"] for m in union["oneOf"]}


def test_every_operation_has_a_clean_id_and_a_description():
    for name, (_, _, operation) in OPERATIONS.items():
        assert re.fullmatch("[a-z]+([A-Z][a-z]+)*", name)
        assert operation["description"]


def test_every_problem_is_described():
    text = str([OPENAPI, ASYNCAPI])
    assert [code for code in PROBLEMS if f"`{code}`" not in text] == []
