"""Builds the SDK from the project's own `boardroom` and `engine`, so that there is one copy."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

_PACKAGES = ("boardroom", "engine")
_HERE = Path(__file__).resolve().parent
_SOURCE = _HERE if (_HERE / "PKG-INFO").exists() else _HERE.parents[1]  # An sdist holds them.


class Version(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["version"] = runpy.run_path(str(_SOURCE / "boardroom/__init__.py"))["__version__"]


class Packages(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["force_include"] |= {str(_SOURCE / name): name for name in _PACKAGES}
