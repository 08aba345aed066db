"""The agents' own session stores, and the private digest that is kept of them."""
