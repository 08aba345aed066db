"""Reads a free-form progress or handoff file."""
