"""The app's own two themes. Textual's are offered too."""

from textual.theme import Theme


def _theme(name: str, *, dark: bool, ink: str, ground: str, raised: str, tones: str) -> Theme:
    roles = ("primary", "secondary", "accent", "success", "warning", "error")
    colours = dict(zip(roles, tones.split(), strict=True))
    return Theme(
        name,
        primary=colours["primary"],
        secondary=colours["secondary"],
        accent=colours["accent"],
        success=colours["success"],
        warning=colours["warning"],
        error=colours["error"],
        foreground=ink,
        background=ground,
        surface=raised,
        panel=raised,
        dark=dark,
        variables={f"text-{role}": colour for role, colour in colours.items()},
    )


DARK = _theme(
    "journal-dark",
    dark=True,
    ink="#d8dee9",
    ground="#14171f",
    raised="#212634",
    tones="#82aaff #7fd1c7 #c4a3f0 #9ad07b #e8bf6a #f2838f",
)
LIGHT = _theme(
    "journal-light",
    dark=False,
    ink="#23272f",
    ground="#fbfaf7",
    raised="#ebe9e2",
    tones="#2456c4 #0b6e73 #7b3fb8 #2b7423 #8f5a00 #bd2638",
)
