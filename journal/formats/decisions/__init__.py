"""Decision logs: reading them in every shape, and adding to them in their own."""
