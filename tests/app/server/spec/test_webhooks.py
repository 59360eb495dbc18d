"""A declared webhook becomes an entry of the OpenAPI document."""

from dataclasses import dataclass

from app.server.spec.openapi import openapi_document
from app.server.spec.webhooks import Webhook
from tests.support.schemas import validator


@dataclass(frozen=True)
class Bell:
    strokes: int


@dataclass(frozen=True)
class BellDelivery:
    type: str
    data: Bell


BELLS = (
    Webhook("bell.rang", "Once.", BellDelivery, lambda: BellDelivery("bell.rang", Bell(1))),
    Webhook("bell.rang_on", "More.", BellDelivery, lambda: BellDelivery("bell.rang_on", Bell(9))),
)


def test_a_webhook_has_an_id_a_description_and_the_headers_that_sign_it():
    delivery = openapi_document(BELLS)["webhooks"]["bell.rang_on"]["post"]
    assert (delivery["operationId"], delivery["description"]) == ("onBellRangOn", "More.")
    headers = [p["name"] for p in delivery["parameters"] if p["in"] == "header" and p["required"]]
    assert headers == ["webhook-id", "webhook-timestamp", "webhook-signature"]


def test_webhooks_that_share_a_schema_keep_their_own_examples():
    document = openapi_document(BELLS)
    for name, strokes in (("bell.rang", 1), ("bell.rang_on", 9)):
        media = document["webhooks"][name]["post"]["requestBody"]["content"]["application/json"]
        (reference,) = media["examples"].values()
        example = document["components"]["examples"][reference["$ref"].rpartition("/")[2]]["value"]
        assert example == {"type": name, "data": {"strokes": strokes}}
        assert validator(document, media["schema"]).is_valid(example)
        assert not validator(document, media["schema"]).is_valid({"type": name, "data": {}})
