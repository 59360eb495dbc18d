"""What an operator can set, by flag or by environment variable."""

import ipaddress
import os
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from boardroom.errors import CannotRun
from engine.internal import Keyword

PREFIX = "BOARDROOM_"
_DAY = 24 * 60 * 60


def _comma_separated(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_comma_separated)]
Seconds = Annotated[float, Field(gt=0, le=3650 * _DAY)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, str_strip_whitespace=True, frozen=True
    )

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535, validation_alias=AliasChoices(f"{PREFIX}PORT", "PORT"))
    database_url: str = Field(
        "sqlite:///boardroom.db",
        repr=False,
        validation_alias=AliasChoices(f"{PREFIX}DATABASE_URL", "DATABASE_URL"),
    )
    workers: int = Field(1, ge=1, le=256)
    migrate: Keyword[bool] = True
    pool_size: int = Field(5, ge=1, le=100)
    cached_games: int = Field(10_000, ge=1)

    rate_limits: Keyword[bool] = True
    trusted_proxies: Words = ()
    cors_origins: Words = ("*",)
    web_client: Keyword[bool] = True
    ping_seconds: Seconds = 20

    waiting_expiry_seconds: Seconds = _DAY
    abandoned_expiry_seconds: Seconds = 30 * _DAY
    matchmaking_move_seconds: int = Field(60, ge=1, le=14 * _DAY)

    shark_seconds: float = Field(0.5, gt=0, le=30)
    shark_workers: int = Field(2, ge=1, le=256)

    log_level: Keyword[Literal["debug", "info", "warning", "error"]] = "info"

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, proxies: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(p if p == "*" else str(ipaddress.ip_network(p, strict=False)) for p in proxies)

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        if not all(origin == "*" or "://" in origin for origin in origins):
            raise ValueError("an origin looks like https://example.com")
        return tuple(origin.lower().rstrip("/") for origin in origins)


def load_settings(**flags: object) -> Settings:
    """The environment's settings, overridden by the flags that were given."""
    given: dict[str, Any] = {
        _key(name): value for name, value in flags.items() if value is not None
    }
    try:
        return Settings(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0]).lower().removeprefix(PREFIX.lower())
        variable = PREFIX + name.upper()
        if name == "port" and not os.environ.get(variable):
            variable = "PORT"
        source = "--" + name.replace("_", "-") if _key(name) in given else variable
        raise CannotRun(f"{source}: {fault['msg'].removeprefix('Value error, ')}") from None


def _key(name: str) -> str:
    """The keyword by which `Settings` takes a field."""
    return PREFIX + name.upper() if Settings.model_fields[name].validation_alias else name
