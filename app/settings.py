"""What an operator can set, by flag or by environment variable."""

import ipaddress
import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from app import environment
from boardroom.errors import CannotRun
from boardroom.wire.players import SignUp
from engine.internal import Keyword

_DAY = 24 * 60 * 60


def _comma_separated(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], BeforeValidator(_comma_separated)]
Seconds = Annotated[float, Field(gt=0, le=3650 * _DAY)]


class Settings(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    database_url: str = Field("sqlite:///boardroom.db", repr=False)
    database_direct_url: str | None = Field(None, repr=False)
    workers: int = Field(1, ge=1, le=256)
    migrate: Keyword[bool] = True
    pool_size: int = Field(5, ge=1, le=100)
    cached_games: int = Field(10_000, ge=1)

    sign_up: Keyword[SignUp] = "open"
    sign_up_code: str | None = Field(None, repr=False)
    anonymous_reads: Keyword[bool] = True
    contact: str | None = Field(None, max_length=200)

    rate_limits: Keyword[bool] = True
    trusted_proxies: Words = ()
    cors_origins: Words = ("*",)
    web_client: Keyword[bool] = True
    ping_seconds: Seconds = 20
    drain_seconds: float = Field(0, ge=0, le=600)

    waiting_expiry_seconds: Seconds = _DAY
    abandoned_expiry_seconds: Seconds = 30 * _DAY
    archive_after_seconds: float = Field(3600, ge=0, le=3650 * _DAY)
    matchmaking_move_seconds: int = Field(60, ge=1, le=14 * _DAY)

    smtp_url: str | None = Field(None, repr=False)
    mail_from: str | None = None
    public_url: str | None = None
    turn_mail_seconds: float = Field(600, ge=0, le=30 * _DAY)

    shark_seconds: float = Field(0.5, gt=0, le=30)
    shark_workers: int = Field(2, ge=1, le=256)

    metrics_token: str | None = Field(None, repr=False)
    log_level: Keyword[Literal["debug", "info", "warning", "error"]] = "info"

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, proxies: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(p if p == "*" else str(ipaddress.ip_network(p, strict=False)) for p in proxies)

    @field_validator("metrics_token")
    @classmethod
    def _fits_a_header(cls, token: str) -> str:
        if not re.fullmatch("[!-~]+", token):
            raise ValueError("a token is made of ASCII letters, digits and signs, with no space")
        return token

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        if not all(origin == "*" or "://" in origin for origin in origins):
            raise ValueError("an origin looks like https://example.com")
        return tuple(origin.lower().rstrip("/") for origin in origins)


def load_settings(**flags: object) -> Settings:
    """The environment's settings, overridden by the flags that were given."""
    environment.refuse_unknown(Settings.model_fields)
    values: dict[str, Any] = {}
    sources: dict[object, str] = {}
    for name in Settings.model_fields:
        if flags.get(name) is not None:
            sources[name], values[name] = "--" + name.replace("_", "-"), flags[name]
        elif found := environment.find(name):
            sources[name], values[name] = found
    if "sign_up_code" in values:
        values.setdefault("sign_up", "code")
    try:
        settings = Settings(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        why = fault["msg"].removeprefix("Value error, ")
        raise CannotRun(f"{sources[fault['loc'][0]]}: {why}") from None
    if settings.sign_up == "code" and not settings.sign_up_code:
        raise CannotRun(f"{sources['sign_up']}: `code` needs BOARDROOM_SIGN_UP_CODE too")
    return settings
