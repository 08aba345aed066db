"""STAND-IN."""

from journal.repo.places import true_sources as true_sources
