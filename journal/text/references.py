"""What a line of a journal says that the repository can confirm: files, commits, test results.

Whatever is found here may be reported as drift, so in doubt nothing is found.
Patterns stay strings, so that only those which a line needs are ever compiled.
"""

import re

_EXTENSIONS = """
    py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro rs go c h cc cpp hpp cs java kt
    kts scala swift rb php ex exs erl hs lua dart zig sh bash zsh ps1 bat sql prisma proto graphql
    html htm css scss sass less tcss md mdx rst txt adoc tex json jsonc jsonl yaml yml toml ini
    cfg conf xml csv tsv lock tf gradle cmake mk nix svg png jpg jpeg gif pdf j2 snap
""".split()  # noqa: SIM905
# `response.json` and `res.html` are as likely to be code as files, unless a folder is given.
_OBJECT_NAMES = r"self|this|cls|res|resp|response|req|request|r|e|obj|ctx|console|os|np|pd|process"
_DOTTED_MODULES = r"(?:\w+\.){2,}(?:json|html|xml|csv|sql|conf|lock|yaml|toml)|django\.conf"
_PLAIN_FILES = ("Makefile", "Dockerfile", "Gemfile", "Justfile", "Procfile", "LICENSE")
_OTHER_FILES = ("go.mod", "go.sum", ".gitignore", ".gitattributes", ".editorconfig", ".env.example")
_PRODUCTS = (
    r"(?:node|next|nuxt|vue|react|nest|express|three|d3|chart|ember|angular|backbone|alpine|solid"
    r"|p5|moment|day|pdf|video|highlight|socket|auth|nextauth|passport|discord|ethers|web3|anime"
    r"|tensorflow|transformers|pixi|babylon|fabric|leaflet|plotly|reveal|mermaid|cytoscape|fuse"
    r"|hls|vanilla|xterm|tone|matter)\.js|(?:llama|whisper)\.cpp|(?:discord|web3)\.py"
    r"|(?:docs|lib)\.rs/.*|docs\.rs|bun\.sh|scikit-learn.*"
)
_DOMAIN = r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|edu|gov|sh|rs|me|kr|jp|cn|br)/"
_PLACEHOLDER = r"(?:^|/)path/to/|YYYY|NNN|XXX|xxx|\.\.\."
_BRANCH = r"(?:origin|upstream|feature|feat|fix|bugfix|hotfix|chore|release|dependabot)/"
_PLACE_IN_FILE = r"(?::L?\d+(?:[-–:,]\d+)*|#[\w-]+|::.+|:[A-Za-z_][\w.]*(?:\(\))?)$"
_CJK = "\u1100-\u11ff\u3000-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af\uff00-\uffef"
_URL = r"(?<![A-Za-z])(?:[A-Za-z]{2,10}://|www\.)[!-(*-_a-~]*"


def named_paths(text: str) -> list[str]:
    """List the files that a line names, in order, without line numbers.

    A name is as it was written, so `paging.py` may mean a file in any folder.
    """
    if "." not in text and "/" not in text and "`" not in text:
        return []
    if "](" in text:  # a link's target is the path, whatever its label says
        text = re.sub(r"\[[^\[\]]*\]\(<?([^()\s>]+)[^()]*\)", r" `\1` ", text).replace("%20", " ")
    paths: list[str] = []
    for code, word in re.findall(r"`([^`]+)`|([^\s`]+)", text):
        candidates = _words_of_code(code) if code else _words_of_prose(word)
        paths += filter(None, (_as_path(each, marked=bool(code)) for each in candidates))
    return list(dict.fromkeys(paths))


def _words_of_code(code: str) -> list[str]:
    """Pick the words of a code span that may be paths. Few of a command's arguments are."""
    words = code.split()
    if len(words) == 1:
        return words
    if 0 < len(words) < 4 and "/" in words[0] and not any("." in word for word in words[:-1]):
        return [code] if not re.search(r" -| \S*/", code) else []  # a name with spaces
    if words and words[0] in ("pytest", "python", "python3", "node", "bash", "sh"):
        return [word for word in words[1:2] if "/" in word]
    return []


def _words_of_prose(word: str) -> list[str]:
    if "." not in word or "://" in word:
        return []
    word = re.sub(r"^(\(?)([*_])(?!\2)(.+)\2(?=\W*$)", r"\1\3", word)
    word = re.sub(r"^\(?\*\*|\*\*(?![/.]\S)|^[A-Z]\w+:(?=\w)", " ", word)
    if not word.isascii():
        # Particles cling to a name, and Chinese and Japanese put no space before it either.
        word = re.sub(
            rf"(?<=[A-Za-z0-9)])[{_CJK}]++(?![\w-]*?\.[a-z]|/)|[、。，：；（）「」]", " ", word
        )
        word = re.sub(r"(?<![^ ])[\u3040-\u30ff\u3400-\u9fff]+(?=[A-Za-z])", " ", word)
        word = re.sub(r"(\.[a-z]{1,6})[^\x00-\x7f]+", r"\1 ", word)
    parts = re.split(r"[ ;—→“”‘’\"|]|->|,(?![^{]*\})", word)
    return [_without_punctuation(part) for part in parts]


def _without_punctuation(word: str) -> str:
    word = word.lstrip("('").rstrip(".:!?'").removesuffix("'s")
    if word.count(")") > word.count("("):
        word = word.rstrip(")").rstrip(".'")
    return word


def _as_path(word: str, marked: bool) -> str:
    """Give the path that a word is, or "". `marked` is for code spans and links."""
    path = re.sub(_PLACE_IN_FILE, "", word).removeprefix("./")
    if not re.fullmatch(r"[\w.][\w. /+@()\[\]-]{0,250}", path) or path.startswith("../"):
        return ""
    *folders, name = path.split("/")
    if re.search(_PLACEHOLDER, path) or "" in folders or re.match(_DOMAIN, path):
        return ""
    if name in _OTHER_FILES or (name in _PLAIN_FILES and marked):
        return path
    if not name:
        return path if marked and len(folders) > 1 and not re.match(_BRANCH, path) else ""
    stem, _, extension = name.rpartition(".")
    if not stem or extension not in _EXTENSIONS or re.fullmatch(_PRODUCTS, path.lower()):
        return ""
    is_file = _is_in_a_folder(folders, name, marked) if folders else _is_alone(stem, name, marked)
    return path if is_file else ""


def _is_in_a_folder(folders: list[str], name: str, marked: bool) -> bool:
    """Tell a path from `React/Next.js`, `a.py/b.py` or a call such as `open(data/x.csv`."""
    if any(folder.rpartition(".")[2] in _EXTENSIONS for folder in folders if "." in folder[1:]):
        return False
    if any(re.search(r"\w[(\[@]", folder) for folder in folders):
        return False
    is_product = re.fullmatch(_PRODUCTS, name.lower()) and not (folders[0] + name).islower()
    return marked or not is_product


def _is_alone(stem: str, name: str, marked: bool) -> bool:
    if re.search(r"[(\[@]|^\.", stem) or re.fullmatch(rf"{_OBJECT_NAMES}|v?[\d.]+", stem):
        return False
    if re.fullmatch(_DOTTED_MODULES, name) and not re.search(r"config|settings|compose", name):
        return False
    # Libraries are named like `Swiper.js`, and `a.c` or `p.h` is seldom a file.
    is_library = name.endswith(".js") and stem[0].isupper()
    return marked or not (is_library or len(name) < 4 or name == "d.ts")


_HEX = r"(?<![A-Za-z0-9_/#.=$%+\\-])[0-9a-f]{7,40}(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
_COMMIT_WORD = (
    r"commit|\bhead\b|\bsha\b|revert|cherry|merge|rebase|\bgit\b|checkpoint"
    r"|커밋|コミット|提交"
)
_DIRECTLY_AFTER_COMMIT_WORD = r"(?:commit|\bhead|커밋|コミット)[\s:`*(]*$"
_OTHER_ID_WORD = (
    r"(?:sha-?(?:256|512)|md5|checksum|digest|(?<!commit )hash|ids?|uuid|token|key|container|image"
    r"|colou?r|etag|nonce|seed|address|session|request|trace|span|run|job|build|migration|revision"
    r"|alembic|failure|signature|note|pod|user|order|version|upstream|tree|blob|gist|code)"
    r"(?: is| was)?[\s:`*\"']*$"
)


def named_commits(text: str) -> list[str]:
    """List the commits that a line names, in order."""
    text = re.sub(_URL, " ", text) if "://" in text else text
    text = re.sub(r"(?<=\w)\.{2,3}(?=\w)", " ", text) if ".." in text else text
    return list(dict.fromkeys(each[0] for each in re.finditer(_HEX, text) if _is_commit(each)))


def _is_commit(match: re.Match[str]) -> bool:
    word = match[0]
    before = match.string[max(0, match.start() - 40) : match.start()].lower()
    if word.isdigit() or word.isalpha():
        is_date = re.fullmatch(r"20\d\d[01]\d[0-3]\d\d*", word)
        is_word = word.isalpha() and word.endswith("ed")
        return bool(re.search(_DIRECTLY_AFTER_COMMIT_WORD, before)) and not (is_date or is_word)
    if re.search(rf"(?<![a-z]){_OTHER_ID_WORD}|\w/[\w.-]+@$", before) or word == "ed25519":
        return False
    if re.search(_COMMIT_WORD, before):
        return True
    # Without a word to say so, only the lengths that git prints.
    return (len(word) <= 12 or len(word) == 40) and not re.fullmatch(
        r"\de\d+|\d+e\d|\d{8}[a-f]", word
    )
