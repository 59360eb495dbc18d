"""Games. `service.py` has what can be done to one, and `pipeline.py` carries out each change."""
