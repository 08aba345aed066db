"""Which languages a text may be in, by the letters that it uses."""

import re
from importlib import import_module

from journal.text.wordings.language import Language

_LATIN = ("en", "es", "pt", "de", "fr", "pl", "others")
_SCRIPTS = (
    ("ru", "Ѐ", "ӿ"),
    ("ko", "ᄀ", "ᇿ"),
    ("ko", "가", "힣"),
    ("ja", "ぁ", "ヿ"),
    ("zh", "一", "鿿"),
)
_NOT_RUSSIAN = "[іїєґўђјљњћџ]|ъ(?![еёюя])"  # The last is Bulgarian.
_ASCII = bytes(range(128))


def load_language(code: str) -> Language:
    language: Language = import_module(f"journal.text.wordings.{code}").LANGUAGE
    return language


def languages_in(text: str) -> tuple[str, ...]:
    # Without its ASCII bytes, a text has few letters to look at.
    foreign = text.encode(errors="ignore").translate(None, _ASCII).decode()
    letters = [letter for letter in set(foreign) if letter >= "Ѐ"]
    codes = {code for code, low, high in _SCRIPTS if any(low <= x <= high for x in letters)}
    if codes & {"zh", "ja"}:
        codes |= {"zh", "ja"}
    return (*_LATIN, *sorted(codes, reverse=True))


def language_of_script(text: str) -> str:
    """The language of a text that is largely not in Latin letters."""
    sample = text[:4000]
    for code, low, high in _SCRIPTS:
        if sum(low <= letter <= high for letter in sample) * 12 > len(sample):
            is_other = len(re.findall(_NOT_RUSSIAN, sample)) > sum(map(sample.count, "ыэ"))
            return "others" if code == "ru" and is_other else code
    return ""


def all_languages() -> list[Language]:
    return [
        load_language(code) for code in ("en", "ko", "pt", "es", "zh", "ja", "de", "fr", "ru", "pl")
    ]
