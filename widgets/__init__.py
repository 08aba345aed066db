"""Textual widgets: records in, messages out."""
