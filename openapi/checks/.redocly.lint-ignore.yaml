../openapi.json:
  # These take no token and no input, and are not rate-limited, so they refuse nothing.
  operation-4xx-response:
    - "#/paths/~1healthz/get/responses"
    - "#/paths/~1readyz/get/responses"
    - "#/paths/~1metrics/get/responses"
  # It only sends a browser on to a page.
  operation-2xx-response:
    - "#/paths/~1v1~1email~1unsubscribe/get/responses"
  # OpenAPI cannot describe a socket. Only `x-socket` refers to these, and Redocly skips extensions.
  no-unused-components:
    - "#/components/schemas/ClientMessage"
    - "#/components/schemas/ServerMessage"
