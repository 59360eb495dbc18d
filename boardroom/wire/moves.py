"""A move in the API, under one name for the schemas."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypeAliasType

import engine
from engine.internal import Tagged

Move = TypeAliasType("Move", Annotated[engine.Move, Field(discriminator="type")])
MoveInput = TypeAliasType("MoveInput", Tagged[engine.Move])
