"""Who is connected, across replicas."""
