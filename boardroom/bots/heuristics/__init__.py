"""The rules of thumb by which `steady` plays, and by which `shark` plays its trials on."""
