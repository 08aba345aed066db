"""STAND-IN."""

from journal.text.wordings.language import all_languages as all_languages
from journal.text.wordings.language import load_language as load_language
