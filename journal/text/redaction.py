"""Keep secrets, and the layout of this machine, out of what is stored.

Each pattern can start only at the edge of a word or at a fixed prefix, or has bounded repeats,
so the time is linear in the text. A pattern is used only if the text holds one of its cues: to
compile them all would cost a hook more than the rest of its work.
"""

import re

REDACTED = "[redacted]"

_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?s:.*?)(?:-----END [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,6}-----|\Z)"
)
# Long output loses its middle, so a key can arrive without its first line.
_END_OF_PRIVATE_KEY = (
    r"(?m)^(?:[A-Za-z0-9+/=]{1,80}+\r?\n){1,120}+-----END [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,6}-----"
)
_TOKEN_START = r"(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt])|(?<=%[23][0AD]))"
# Services' tokens: the prefixes of each kind, and what follows them.
_TOKENS = {
    "ghp_ gho_ ghu_ ghs_ ghr_": r"[A-Za-z0-9]{16,}",
    "github_pat_": r"\w{20,}",
    "glpat- glrt- gldt- glptt-": r"[\w-]{16,}",
    "sk-ant- sk-proj- sk-live- sk-test- sk-svcacct- sk-admin- sk-or-": r"[\w-]{8,}",
    "sk-": r"(?=[a-z-]{0,60}[A-Z0-9])[\w-]{20,}",
    "sk_live_ sk_test_ rk_live_ rk_test_": r"[A-Za-z0-9]{8,}",
    "whsec_": r"[A-Za-z0-9+/=]{16,}",
    "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-": r"[A-Za-z0-9-]{10,}",
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "AIza": r"[\w-]{30,}",
    "ya29.": r"[\w.-]{20,}",
    "npm_ hf_ gsk_ ntn_ secret_ shpat_ dop_v1_ lin_api_ xai-": r"[A-Za-z0-9]{30,}",
    "GOCSPX- pypi-AgE dckr_pat_ hvs.": r"[\w-]{20,}",
    "SG.": r"[\w-]{16,}\.[\w-]{16,}",
    "AGE-SECRET-KEY-1": r"[A-Z0-9]{20,}",
    "eyJ": r"[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
}
_TOKEN_ENDS = {prefix: end for prefixes, end in _TOKENS.items() for prefix in prefixes.split()}
_ARGUMENT = r"""(?:"[^"\n]{1,4000}"|'[^'\n]{1,4000}'|[^\s"']+)"""
# Cues, and a pattern. What comes before `secret` is kept.
_SECRETS_IN_CONTEXT = (
    # A password may hold `@` or `/`, so a plain host after it is the best sign of its end.
    (
        "://",
        r"://[^\s:/]{0,200}:(?!\d{1,5}[/?])"
        r"(?P<secret>[^\s\"'/]+(?=@[\w-]+(?:\.|:\d)[^\s/@]*+(?!@))"
        r"|[^\s\"',]{1,400}(?<!/)(?=@)|[^\s\"'/]+(?=@))",
    ),
    ("</", r"(?i)<\w{0,40}(?:password|secret|token|apikey)>(?P<secret>[^<\n]+)</"),
    ("://", r"://(?P<secret>[\w-]{24,400})@"),
    (
        "hooks",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{16,})",
    ),
    (
        "authorization",
        r"(?i)\bauthorization[\"']?\]? ?[:=] ?[\"']?(?:bearer|basic|token|bot|api-?key) +"
        r"(?P<secret>[\w.~+/=-]{4,})",
    ),
    ("bearer", r"(?i)\bbearer +(?P<secret>(?=[a-z._-]{0,40}\d|[\w.-]{24})[\w.~+/=-]{8,})"),
    ("cookie", r"(?i)\bcookie: ?(?P<secret>[\w.-]{1,80}=[^\n\"']+)"),
    (
        "key= sig= signature=",
        r"(?i)[?&](?:key|sig|signature|x-amz-signature|x-goog-signature)="
        r"(?P<secret>[\w%.~+/=-]{12,})",
    ),
    (
        "curl",
        r"\bcurl [^\n|;]{0,400}?(?<= )(?:-u ?|--user[ =])[\"']?[^\s:]{0,80}:"
        rf"(?P<secret>{_ARGUMENT})",
    ),
    (
        "mysql mariadb",
        rf"\b(?:mysql\w{{0,8}}|mariadb) [^\n|;]{{0,200}}?(?<= )-p(?P<secret>{_ARGUMENT})",
    ),
    (
        "sshpass login",
        rf"\b(?:sshpass|(?:docker|podman) login) [^\n|;]{{0,200}}?(?<= )-p ?"
        rf"(?P<secret>{_ARGUMENT})",
    ),
    ("redis-cli", rf"\bredis-cli [^\n|;]{{0,200}}?(?<= )-a (?P<secret>{_ARGUMENT})"),
)

# The end of a name that holds a secret. `token_count` and `max_tokens` do not.
_SECRET_NAME = r"""(?ix:
    pass(?:word|wd|phrase) | secret | token | credentials? | secret_key_base
  | (?:api|access|secret|private|auth|account|signing|encryption|master|license|app)[_-]?key
  | (?<=[_-])(?:pass|pwd|auth) | (?-i:(?<=[A-Z]_)(?:KEY|PAT|SALT))
)"""
_SECRET_NAME_CUES = "pass secret token credential key pwd auth _pat _salt"
_LONGEST_VALUE = 1000  # that is looked at; a longer one is hidden up to the next space
_NAMED_VALUE = (
    rf"(?P<name>{_SECRET_NAME})"
    r"""(?P<sign>\\?["']?\]?[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,20}|[ \t]{1,20})"""
    r"""(?=(?P<value>\\"[^"\n]{0,1000}?\\"|b?"(?:[^"\\\n]|\\.){0,1000}+"|b?'[^'\n]{0,1000}+'"""
    r"""|["']?[^\s"']{1,1000}))"""
)
_OPEN_KEY = r"(?:PRIMARY|FOREIGN|SORT|PARTITION|CACHE|PUBLIC)_KEY$"
_NOT_A_SECRET = (
    r"(?i)none|null|nil|undefined|string|required|missing|true|false|yes|no|\d{1,3}|\*+|\.\.\.|\W{0,2}"
    r"|\$[A-Z_]\w*|\$[({].*|%\w+%|\{.*|<.*|\[redacted\].*"
)
_CODE = r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*|[(\[{&].*"

_SYSTEM_FOLDER = (
    "home|Users|root|tmp|private|var|usr|opt|etc|mnt|media|srv|nix|snap|Volumes|Library"
    "|Applications|System|workspaces?|builds|run/user|proc"
)
_PATH_START = (
    r"(?:(?<![\w.~/\\:*>…)\]}-])|(?<=\s-[IL])|(?<=:///)|(?<=[^/\s]:)(?!//)|(?<=[\s\d=>]>))"
)
_PATH_PART = r"""[^\s/\\:"'`<>|,;()\[\]]+"""
_ABSOLUTE_PATH = (
    rf"{_PATH_START}(?:file://)?"
    rf"(?:/(?!/)|[A-Za-z]:[\\/]+|\\\\(?=\w[\w.-]+\\)){_PATH_PART}(?:[\\/]+{_PATH_PART})*"
)
_LIBRARY_FOLDERS = ("site-packages", "dist-packages", "node_modules")
# A route such as /docs/index.html may end like a file too, but seldom like a source file.
_SOURCE_FILE = r"\.(?:pyi?|[cm]?[jt]sx?|rs|go|c|h|cc|cpp|hpp|java|kt|rb|sh|so|toml|log|lock|env)$"
_ASSET_ROUTES = ("api", "static", "assets", "public", "js", "_next")
_BEFORE_HOST = r"""@|://|host(?:_?name)?["']?(?: ?[:=] ?| )["']?|\b(?:Linux|Darwin|ssh|ping) """
_AFTER_HOST = r"\.(?:local|lan|localdomain|internal)\b(?!\.\w)|:\d{4,5}\b(?!:\d)|:~"
_COMMON_HOST_NAMES = ("localhost", "ubuntu", "debian", "fedora", "linux", "docker", "server")


def redact(text: str) -> str:
    """Replace passwords, tokens and keys, and leave the words around them."""
    if "PRIVATE KEY" in text:
        text = re.sub(_END_OF_PRIVATE_KEY, REDACTED, re.sub(_PRIVATE_KEY, REDACTED, text))
    if tokens := [re.escape(start) + end for start, end in _TOKEN_ENDS.items() if start in text]:
        text = re.sub(f"{_TOKEN_START}(?:{'|'.join(tokens)})", REDACTED, text)
    folded = text.casefold()

    def may_hold(cues: str) -> bool:
        # Outside ASCII, `(?i)` takes more letters for one than `casefold` does.
        return not text.isascii() or any(cue in folded for cue in cues.split())

    for cues, pattern in _SECRETS_IN_CONTEXT:
        if may_hold(cues):
            text = re.sub(pattern, _hide_secret, text)
    return _hide_named_values(text) if may_hold(_SECRET_NAME_CUES) else text


def _hide_secret(match: re.Match[str]) -> str:
    if re.fullmatch(r"\$(?:[A-Z_]+|\{\w+\})", match["secret"].strip('"')):
        return match[0]
    start, end = match.span("secret")
    return match.string[match.start() : start] + REDACTED + match.string[end : match.end()]


def _hide_named_values(text: str) -> str:
    pieces = []
    copied = 0
    for match in re.finditer(_NAMED_VALUE, text):
        if match.start() >= copied and (span := _secret_span(match)):
            pieces += [text[copied : span[0]], REDACTED]
            copied = span[1]
    return "".join(pieces) + text[copied:]


def _secret_span(match: re.Match[str]) -> tuple[int, int] | None:
    """Find a named value's place in the text, unless it is code, prose or a placeholder."""
    text, sign, value = match.string, match["sign"], match["value"]
    lead = text[max(0, match.start() - 80) : match.end("name")].rpartition("\n")[2]
    name = re.split(r"[^\w.-]", lead)[-1]
    before = lead.removesuffix(name)
    is_flag = name.startswith("--") and not name.startswith("--no-")
    if (sign.isspace() and not is_flag) or re.search(_OPEN_KEY, name):
        return None
    # A test's name, or a parser's complaint such as `Unexpected token: 'else'`.
    if sign.startswith(":") and (name.startswith(("test", "Test")) or before.endswith("xpected ")):
        return None
    start, end = match.span("value")
    if quote := re.match(r"""b?(\\?["'])""", value):
        start += quote.end()
        value = value[quote.end() :].removesuffix(quote[1])
    elif re.fullmatch(r"[a-z_]+,", value) and text[end : end + 1] == "\n":
        return None  # a variable, in a call that gives each argument a line
    else:
        value = re.split(r"[&;](?=\w+=)", value)[0].rstrip(",;)}")
        is_whole_line = not before.strip() and text[end : end + 1] in ("", "\r", "\n")
        if not _is_bare_secret(name, sign, value, before, is_whole_line):
            return None
    if re.fullmatch(_NOT_A_SECRET, value):
        return None
    if len(value) < _LONGEST_VALUE:
        return start, start + len(value)
    space = re.compile(r"\s").search(text, start + len(value))
    return start, space.start() if space else len(text)


def _is_bare_secret(name: str, sign: str, value: str, before: str, is_whole_line: bool) -> bool:
    """Tell whether a value without quotes is a secret, and not a variable, a type or prose."""
    if sign.isspace():
        return not value.startswith("-")
    if sign == "=" and (name.isupper() or name.startswith("-")):
        return not re.fullmatch(r"[A-Za-z_][\w.]*[(\[]", value)
    if re.fullmatch(_CODE, value):
        return False
    is_word = re.fullmatch(r"[A-Za-z_]{1,23}\W*", value)
    if sign == "=":
        # `login(password=password)` passes a variable on.
        return not (is_word and before.endswith(("(", ", ")))
    # A word is a type, a variable or prose, except as a setting on a line of its own.
    is_setting = is_whole_line and value.isalpha() and (":" in sign or name.isupper())
    return len(value) >= 6 and (not is_word or (is_setting and value.islower()))


def localise(text: str, root: str, home: str, host: str) -> str:
    """Make text fit to commit: paths under `root` become relative, and others lose their place."""
    text = _without_folder(relative_to(text, root), home, inside="~/", itself="~")
    own_folders = {folder.split("/")[1] for folder in (root, home) if folder.startswith("/")}
    if "/" in text or "\\" in text:
        text = re.sub(_ABSOLUTE_PATH, lambda match: _without_place(match[0], own_folders), text)
    return _without_host(text, host)


def relative_to(text: str, root: str) -> str:
    """Make the paths under `root` relative to it."""
    return _without_folder(text, root, inside="", itself=".")


def _parts(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").split("/") if part]


def _without_folder(text: str, folder: str, inside: str, itself: str) -> str:
    parts = _parts(folder)
    if not parts or parts[-1] not in text:
        return text
    # macOS reports /tmp and /var as /private/tmp and /private/var.
    lead = r"(?:/private)?/" if folder.startswith("/") else r"[\\/]{0,4}"
    path = _PATH_START + "(?:file://)?" + lead + r"[\\/]+".join(map(re.escape, parts))
    text = re.sub(path + r"[\\/]++(?=[^\s\"'])", inside, text)
    return re.sub(path + r"[\\/]?+(?![\w-]|\.\w)", itself, text)


def _without_place(path: str, own_folders: set[str]) -> str:
    """Cut an absolute path to its last part, unless it is more likely a route of a web app."""
    parts = _parts(path.removeprefix("file://"))
    is_file = (
        not path.startswith("/")
        or (len(parts) > 1 and parts[0] in own_folders)
        or re.match(rf"/(?:{_SYSTEM_FOLDER})/", path)
        or (len(parts) > 1 and parts[0] not in _ASSET_ROUTES and re.search(_SOURCE_FILE, path))
    )
    if not is_file:
        return path
    if len(parts) > 1 and parts[-2] in ("home", "Users"):
        return "~"
    kept = max((at for at, part in enumerate(parts) if part in _LIBRARY_FOLDERS), default=-1)
    return "…/" + re.sub(r"^pytest-of-.*", "pytest", "/".join(parts[kept:]))


def _without_host(text: str, host: str) -> str:
    for name in dict.fromkeys((host, host.partition(".")[0])):
        if name.lower() in ("", *_COMMON_HOST_NAMES) or name.lower() not in text.lower():
            continue
        # A machine called `build` must not take the word out of `make build`.
        before = _BEFORE_HOST if name.isalpha() and len(name) < 7 else r"(?<![\w-])"
        text = re.sub(rf"(?i)({before}){re.escape(name)}(?![\w-])", r"\1[host]", text)
        text = re.sub(rf"(?i)(?<![\w./-]){re.escape(name)}(?={_AFTER_HOST})", "[host]", text)
    return text
