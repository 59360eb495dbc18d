"""Write both documents into a folder: `python -m app.server.spec openapi`."""

import json
import sys
from pathlib import Path

from app.server.spec.asyncapi import asyncapi_document
from app.server.spec.openapi import openapi_document

for name, document in (("openapi", openapi_document()), ("asyncapi", asyncapi_document())):
    Path(sys.argv[1], f"{name}.json").write_text(json.dumps(document, indent=2) + "\n")
