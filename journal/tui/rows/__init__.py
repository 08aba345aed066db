"""Turns records into the rows of lists, and into the parts of the bar."""
