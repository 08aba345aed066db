"""What a line claims about the tests, in the languages that journals are written in.

A claim may be reported as contradicted, so in doubt there is none.
"""

import re
from typing import NamedTuple

from journal.text.outline.syntax import split_item
from journal.text.plain import fold


class TestClaim(NamedTuple):
    passed: int | None
    total: int | None
    all_pass: bool


# These match folded text: lower case, without accents.
# Most lines have neither a word of passing nor a subject with a number, and compile no pattern.
_CLAIM_CUES = (
    *("pass", "pasa", "green", "ok", "verde", "apro", "✅"),
    *("통과", "성공", "通过", "通過", "成功", "パス", "合格"),
)
_SUBJECT_CUES = ("test", "spec", "jest", "prueba", "테스트", "测试", "測試", "テスト")
_TESTS = (
    r"(?:(?<![a-z])(?:(?:py|vi|unit)?test(?:e?s)?|specs|jest|pruebas)(?![a-z])"
    r"|테스트|测试|測試|テスト)"
)
_PASS = (
    r"(?:(?<![a-z])(?:pass(?:ing|ed|es|am|ando|aram|ou)?|pasan(?:do)?|pasaron|green|ok|verdes?"
    r"|apro[vb]ad[oa]s)(?![a-z-])|통과|성공|通过|通過|成功|パス|合格|✅)"
)
_RATIO = r"(?<![a-z0-9/.#-])(?<!\d[ :])(\d{1,6}) ?(?:/|of|out of|de) ?(\d{1,6})(?![0-9/%]|[.-]\d)"
_NOT_A_STATEMENT = (
    r"(?<![a-z])(?:makes?(?! (?:test|check)\b)|after(?= all| \d| tests)|next(?=:)|keep|require[sd]?"
    r"|get|getting|ensure|verify|confirm|check that|until|once|when|if|whether|unless|should"
    r"|must|needs?|will|would|goal|target|todo|aim|want|expect(?:ed)?|criteria|before|previously"
    r"|was|were|had|claim(?:s|ed)?|says|said|so that|to pass|not|never|no longer|almost|nearly|most"
    r"|except|fazer|garantir|deve[m]?|ate|quando|nao|hacer|asegurar|deben?|hasta|cuando|que"
    r"|no (?:todos|todas|pasan)|antes|meta|objetivo)(?![a-z])|n['’]t\b|\?"
    r"|해야|하도록|되도록|시키|시켜|하면|되면|때까지|하지|못|목표|예정|필요|여부|미통과|안 ?됨"
    r"|确保|需要|必须|应该|直到|如果|目标|[让使]|[未不没]有?(?:全部|能)?通|尚未"
    r"|させ|ように|こと|たら|まで|ない|ません|必要|目標|不合格"
)
# Before "tests", any other word picks out a part of them, or says what to do with them.
_WHOLE_SUITE = "all|the|unit|total|full|current|ran|and|make|npm|pnpm|yarn|cargo|go|os|las|los"
_OTHER_THINGS = r"(?:lint|ruff|mypy|eslint|build|checks?|features?|scenarios?|pages?|tasks?|steps?)"


def test_claim(text: str) -> TestClaim | None:
    """Read what a line says the tests do now. A wish, a doubt or a past result is no claim."""
    line = fold(text)
    is_counted = any(cue in line for cue in _SUBJECT_CUES) and any(map(str.isdigit, line))
    if not is_counted and not any(cue in line for cue in _CLAIM_CUES):
        return None
    if split_item(line.lstrip())[1] == " ":
        return None
    line = re.sub(r"[*_`]|(?<=\d),(?=\d{3}\b)", "", line)
    for sentence in re.split(r"[.;!]\s|。", line):
        if claim := _claim_in(sentence):
            return claim
    return None


# pytest would otherwise collect these two wherever a test imports them.
test_claim.__test__ = TestClaim.__test__ = False  # type: ignore[attr-defined]


def _claim_in(sentence: str) -> TestClaim | None:
    stated = _counted_claim(sentence) or _plain_claim(sentence)
    if not stated:
        return None
    claim, end = stated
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
    is_part = re.search(rf"\b(?!(?:{_WHOLE_SUITE}) )[a-z]+ tests?[\s:(]*$", before)
    if is_part or re.search(rf"\b{_OTHER_THINGS}[\s:(]*$", before):
        return False
    if re.match(rf" ?\)? ?{unit}(?:are |now |still |all |estao |모두 |全部)?{_PASS}", after):
        return True
    label = rf"(?:{_TESTS} ?(?:status|results?|suite|상태|결과|状态|结果|結果)?|{_PASS})"
    is_labelled = re.search(rf"{label}[\s:=|(-]*$", before) and re.search(
        rf"{_TESTS}|通过|통과|passing|passed", before
    )
    return bool(is_labelled and re.match(r"\s*(?:$|[^\w\s])", after))


def _plain_claim(sentence: str) -> tuple[TestClaim, int] | None:
    """Find "all tests pass". A part, as in "auth tests pass", says nothing of a whole run."""
    start = r"(?:^\W*|[,:(|] ?|\band )(?:the )?(?:(?:whole|full|entire) )?"
    every = (
        r"(?:\ball(?: the| of the)?|todos os|todos los|todas las"
        r"|모든|전체|所有|全部|全ての|すべての|全)"
    )
    link = (
        r"(?: suite| status| 상태|状态)?[\s:=|]*"
        r"(?:(?:are|is|now|still|all|estao|estan|todos"
        r"|[가는이]|모두|전부|全部|[均都已がはに]|全て|すべて) ?)*"
    )
    claim = re.search(rf"(?:{start}|{every} ?){_TESTS}{link}(?:✅ ?)?{_PASS}", sentence)
    if not claim or re.search(
        r"(?<!0 )(?<!no )fail|except|falh|fall[ao]|실패|失败|失敗|\d ?/ ?\d", sentence
    ):
        return None
    if re.match(r" (?:the|an?|to|for|in|on|with|only)\b", sentence[claim.end() :]):
        return None
    return TestClaim(None, None, True), claim.end()
