"""What a line of a journal says that the repository can confirm: files, commits, test results.

Whatever is found here may be reported as drift, so in doubt nothing is found.
Patterns stay strings, so that only those which a line needs are ever compiled.
"""

import re
from typing import NamedTuple

from journal.formats.plain import fold


class TestClaim(NamedTuple):
    passed: int | None
    total: int | None
    all_pass: bool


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
    """The files that a line names, in order, without line numbers.

    A name is as it was written, so `paging.py` may mean a file in any folder.
    """
    if "." not in text and "/" not in text and "`" not in text:
        return []
    paths: list[str] = []
    pieces = r"\[[^\[\]]*\]\(<?([^()\s>]+)[^()]*\)|`([^`]+)`|([^\s`]+)"
    for target, code, word in re.findall(pieces, text):
        if target:
            candidates = [target.replace("%20", " ")]
        elif code:
            candidates = _words_of_code(code)
        else:
            candidates = _words_of_prose(word)
        paths += filter(None, (_as_path(each, marked=not word) for each in candidates))
    return list(dict.fromkeys(paths))


def _words_of_code(code: str) -> list[str]:
    """A command's arguments may be its output or lie in another folder, so few are taken."""
    words = code.split()
    if len(words) == 1:
        return words
    if len(words) < 4 and "/" in words[0] and not any("." in word for word in words[:-1]):
        return [code] if not re.search(r" -| \S*/", code) else []  # a name with spaces
    if words and words[0] in ("pytest", "python", "python3", "node", "bash", "sh"):
        return [word for word in words[1:2] if "/" in word]
    return []


def _words_of_prose(word: str) -> list[str]:
    if "." not in word or "://" in word:
        return []
    word = re.sub(r"^(\*{1,2}|_{1,2}|~~)(.+)\1(?=\W*$|[^\x00-\x7f])", r"\2", word)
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
    """The path that a word is, if it is one. `marked` is for code spans and links."""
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
    """Not `React/Next.js`, `a.py/b.py`, or a call such as `open(data/x.csv`."""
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
    return marked or not (len(stem) < 2 or (name.endswith(".js") and stem[0].isupper()))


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
    r"(?: is| was)?[\s:`*(\"']*$"
)


def named_commits(text: str) -> list[str]:
    """The commits that a line names, in order."""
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
    return (len(word) <= 12 or len(word) == 40) and not re.fullmatch(r"\d+e\d|\d{8}[a-f]", word)


def test_claim(text: str) -> TestClaim | None:
    """What a line says that the tests do now. A wish, a doubt or a past result is no claim."""
    line = fold(text)
    if not any(cue in line for cue in _CLAIM_CUES):
        return None
    if re.match(r"\s*(?:[-*+]\s*)?\[ \]", line):
        return None
    line = re.sub(r"[*_`]|(?<=\d),(?=\d{3}\b)", "", line)
    for sentence in re.split(r"[.;!]\s|。", line):
        if claim := _claim_in(sentence):
            return claim
    return None


# pytest would otherwise collect these two wherever a test imports them.
test_claim.__test__ = TestClaim.__test__ = False  # type: ignore[attr-defined]

# These match folded text: lower case, without accents.
_CLAIM_CUES = (
    *("test", "pass", "spec", "prueba", "pasa", "통과", "테스트"),
    *("通过", "通過", "测试", "測試", "テスト", "パス", "合格"),
)
_TESTS = r"(?:(?<![a-z])(?:(?:py|vi|unit)?test(?:e?s)?|specs|jest|pruebas)(?![a-z])|테스트|测试|測試|テスト)"
_PASS = (
    r"(?:(?<![a-z])(?:pass(?:ing|ed|es|am|ando|aram|ou)?|pasan(?:do)?|pasaron|green|ok|verdes?"
    r"|apro[vb]ad[oa]s)(?![a-z-])|통과|성공|通过|通過|成功|パス|合格|✅)"
)
_RATIO = r"(?<![a-z0-9/.:#-])(?<!\d )(\d{1,6}) ?(?:/|of|out of|de) ?(\d{1,6})(?![0-9/%]|[.-]\d)"
_NOT_A_STATEMENT = (
    r"(?<![a-z])(?:make|makes|get|ensure|verify|confirm|check that|until|once|when|if|unless|should"
    r"|must|needs?|will|would|goal|target|todo|aim|want|expect(?:ed)?|criteria|before|previously"
    r"|was|were|had|claim(?:s|ed)?|says|said|so that|to pass|not|never|no longer|almost|nearly|most"
    r"|except|fazer|garantir|deve[m]?|ate|quando|nao|hacer|asegurar|deben?|hasta|cuando|que"
    r"|no (?:todos|todas|pasan)|antes|meta|objetivo)(?![a-z])|n['’]t\b|\?"
    r"|해야|하도록|되도록|시키|시켜|하면|되면|때까지|하지|못|목표|예정|필요|여부|미통과|안 ?됨"
    r"|确保|需要|必须|应该|直到|如果|目标|[让使]|[未不没]有?(?:全部|能)?通|尚未"
    r"|させ|ように|こと|たら|まで|ない|ません|必要|目標|不合格"
)
_OTHER_THINGS = r"(?:lint|ruff|mypy|eslint|build|checks?|features?|scenarios?|pages?|tasks?|steps?)"


def _claim_in(sentence: str) -> TestClaim | None:
    found = _counted_claim(sentence) or _plain_claim(sentence)
    if not found:
        return None
    claim, end = found
    # What follows the claim's own clause, such as "(was 40/43)", does not take it back.
    clause_end = re.search(r"[,(—]| - |$", sentence[end:])
    scope = sentence[: end + (clause_end.start() if clause_end else 0)]
    return None if re.search(_NOT_A_STATEMENT, scope) else claim


def _counted_claim(sentence: str) -> tuple[TestClaim, int] | None:
    ratios = list(re.finditer(_RATIO, sentence))
    for ratio in ratios:
        passed, total = int(ratio[1]), int(ratio[2])
        before, after = sentence[: ratio.start()], sentence[ratio.end() :]
        is_date = ratio[1].startswith("0") and len(ratio[1]) > 1
        if passed <= total > 0 and not is_date and _counts_tests(before, after):
            return TestClaim(passed, total, passed == total), ratio.end()
    if reverse := re.search(
        r"(\d{1,6}) ?(?:개|件|个) ?(?:중|中) ?(\d{1,6}) ?[개件个]?[가이が]? ?" + _PASS, sentence
    ):
        total, passed = int(reverse[1]), int(reverse[2])
        return TestClaim(passed, total, passed == total), reverse.end()
    count = re.search(rf"(?<![\w/.])(\d{{1,6}}) (?:{_TESTS} )?(?:are )?{_PASS}", sentence)
    if not count or ratios:
        return None
    failed = re.search(r"(?<![\w/.])(\d{1,6}) (?:tests? )?(?:fail|falh|fall)", sentence)
    passed = int(count[1])
    if failed:
        return TestClaim(passed, passed + int(failed[1]), not int(failed[1])), count.end()
    before = sentence[: count.start()]
    if re.search(r"\b(?:all|todos os|todas las|todos los) $", before) and "test" in sentence:
        return TestClaim(passed, passed, True), count.end()
    is_headline = re.search(rf"{_TESTS}(?: status)? ?[:=] ?$", before) or (
        re.search(_TESTS, count[0]) and not re.search(r"\w", before)
    )
    return (TestClaim(passed, None, False), count.end()) if is_headline else None


def _counts_tests(before: str, after: str) -> bool:
    unit = rf"(?:[개件个]|의|の)? ?(?:(?:unit )?{_TESTS}[가이がは]? ?)?"
    if re.search(rf"\b{_OTHER_THINGS}[\s:(]*$", before):
        return False
    if re.match(rf" ?\)? ?{unit}(?:are |now |still |all |estao |모두 |全部)?{_PASS}", after):
        return True
    label = rf"(?:{_TESTS} ?(?:status|results?|suite|상태|결과|状态|结果|結果)?|{_PASS})"
    is_labelled = re.search(rf"{label}[\s:=|(-]*$", before) and re.search(
        rf"{_TESTS}|通过|통과|passing|passed", before
    )
    return bool(is_labelled and re.match(r"\s*(?:$|[^\w\s])", after))


def _plain_claim(sentence: str) -> tuple[TestClaim, int] | None:
    """All tests pass. A part of them, as in "auth tests pass", says nothing about a whole run."""
    start = r"(?:^\W*|[,:(|] ?|\band )"
    every = r"(?:all(?: the| of the)?|todos os|todos los|todas las|모든|전체|所有|全部|全ての|すべての|全)"
    link = (
        r"(?: suite| status| 상태|状态)?[\s:=|]*"
        r"(?:(?:are|is|now|still|all|estao|estan|todos|[가는이]|모두|전부|全部|均|都|已|[がはに]|全て|すべて) ?)*"
    )
    found = re.search(rf"(?:{start}|{every} ?){_TESTS}{link}(?:✅ ?)?{_PASS}", sentence)
    if not found or re.search(
        r"(?<!0 )(?<!no )fail|except|falh|fall[ao]|실패|失败|失敗|\d ?/ ?\d", sentence
    ):
        return None
    if re.match(r" (?:the|an?|to|for|in|on|with|only)\b", sentence[found.end() :]):
        return None
    return TestClaim(None, None, True), found.end()
