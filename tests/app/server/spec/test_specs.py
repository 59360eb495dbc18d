"""The OpenAPI and AsyncAPI files are complete, and true to their own examples."""

import re

import httpx
import jsonschema_rs
import pytest

from boardroom.wire.problems import PROBLEMS, Refusal
from engine import to_json
from tests.support.schemas import ASYNCAPI, OPENAPI, OPERATIONS, check_reply, validator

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


@pytest.mark.parametrize("name", ["Move", "Event", "ClientMessage", "ServerMessage"])
def test_moves_events_and_messages_are_tagged_unions(name):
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


@pytest.mark.parametrize(
    ("name", "operation"),
    [("ClientMessage", "receiveFromClient"), ("ServerMessage", "sendToClient")],
)
def test_the_openapi_file_has_every_socket_message(name, operation):
    mapping = OPENAPI["components"]["schemas"][name]["discriminator"]["mapping"]
    tags = [m["$ref"].rpartition("/")[2] for m in ASYNCAPI["operations"][operation]["messages"]]
    messages = ASYNCAPI["components"]["messages"]
    assert mapping == {tag: messages[tag]["payload"]["$ref"] for tag in tags}


def test_a_fields_default_is_told_in_words():
    schemas = OPENAPI["components"]["schemas"]
    assert [each for each in objects_in(schemas) if "default" in each] == []
    fields = schemas["NewGame"]["properties"]
    assert fields["ruleset"]["description"].endswith('Default: `"mergers"`.')
    assert fields["rated"]["description"].endswith(". Default: `false`.")


def test_every_error_has_the_one_problem_schema_and_lists_its_codes():
    for _, _, operation in OPERATIONS.values():
        for status, response in operation["responses"].items():
            if status >= "400":
                media = response["content"]["application/problem+json"]
                assert media["schema"] == {"$ref": "#/components/schemas/Problem"}
                assert {PROBLEMS[code][0] for code in response["x-codes"]} == {int(status)}
                assert re.findall(r"(?m)^- `(\w+)`", response["description"]) == response["x-codes"]


def test_a_reply_fails_its_check_with_a_code_that_its_route_does_not_list():
    def reply(code):
        return httpx.Response(
            404,
            content=to_json(Refusal(code, "no").problem),
            headers={"Content-Type": "application/problem+json"},
            request=httpx.Request("GET", "http://localhost/v1/games/1"),
        )

    check_reply(reply("game_not_found"))
    with pytest.raises(jsonschema_rs.ValidationError, match="player_not_found"):
        check_reply(reply("player_not_found"))
