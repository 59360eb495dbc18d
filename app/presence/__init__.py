"""Who is connected, at any replica. It is shown at tables, and the absent lose waiting seats."""
