"""STAND-IN."""

from journal.text.outline.syntax import marked_headings as marked_headings
