# Redocly's recommended rules, with every warning an error.
# Named redocly.yaml, this file would also be read by openapi-typescript.
extends: [recommended-strict]
telemetry: off
rules:
  info-license: off # The project states no licence, so neither do its specs.
