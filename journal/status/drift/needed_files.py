"""Which of the files that a line names have to exist for the line to make sense.

"Remove a.py" and "Create a.py" are about the file itself, and hold without it. "Remove the retry
from a.py" needs it. So a verb counts only if the file is its object.
"""

import re

from journal.text.plain import fold
from journal.text.references import named_paths

# These match folded text in which each file is a §.
_CREATING = (
    r"\b(?:(?:re)?creat\w*|add|write|new|restor\w*|generat\w*|scaffold|bring back|criar|crear"
    r"|(?:re)?introduc\w*"
    r"|adicionar|anadir|escri[bv]\w*|escrev\w*|erstell\w*|creer|созда\w*|utw\w*)\b"
    r"|创建|新建|新增|添加|恢复"
)
_REMOVING = (
    r"\b(?:remov\w*|delet\w*|drop(?:s|ped|ping)?|retir\w*|missing|rid of|exclui\w*|elimin\w*"
    r"|borra\w*|entfern\w*|supprim\w*|удал\w*|usun\w*)\b|删除|移除"
)
_MOVING = (
    r"\b(?:ren[ao]m\w*|mov(?:e[dsr]?|ing)|replac\w*|split\w*|merg(?:e[ds]?|ing)|extract\w*"
    r"|migrat\w*|convert\w*|port(?:ed)?|fold(?:ed)?)\b|重命名"
)
# Languages that put the verb last.
_OBJECT_MARK = r" ?(?:파일|ファイル|文件)?[를을은는이가をはが已]? ?(?:새로 |다시 |新規)?"
_THEN_CREATED = rf"{_OBJECT_MARK}(?:생성|작성|만들|추가|복원|作成|追加|erstell|anlegen)"
_THEN_GONE = (
    rf"{_OBJECT_MARK}(?:삭제|제거|이동|削除|移動|删除|移除|entfern|losch)| ?(?:→|->|=>)"
    r"|[ :(-]*(?:(?:was|were|is|are|has|have|been|got|now|to|will|should|can|be) )*"
    r"(?:removed|deleted|dropped|renamed|moved|replaced|split|merged|retired|gone|no longer"
    r"|(?:does not|doesn't) exist|missing(?! \w))"
)
_THEN_INSIDE = r" ?(?:에|의|[にので中里的]|'s)"
_INSIDE = r"\b(?:in|inside|within|en|em|no|na|dans|im|в|w)\b"
_RELATED = (
    rf"{_INSIDE}|\b(?:to|for|of|from|into|on|at|with|by|about|why|how|what|that|when|if|so"
    r"|de|del|do|da|para|aus|zu|из|для|z)\b"
)
_REFERENCES = r"\b(?:references?|mentions?|links?|imports?|uses?) (?:to|of)\b"
_CLAUSE_START = r"[;!?。]|\. |(?:,|\band|\bthen|\bbut) (?! ?(?:and )?§)"
_MORE_FILES = r"(?:(?:,? and|,|[와과と、和]) ?§)*"
_FOLDER_IN_CODE = r"`(?:\./)?((?:[\w-][\w.-]*/)+[\w-]*)`"
_MAY_BE_ABSENT = (
    r"\b(?:yet|no|not|cannot|without|lack\w*|missing|absent|needs?|needed|will|would|should|plan\w*"
    r"|todo|new|wait\w*|until|once|pending|creat\w*|generat\w*|writ\w*|exists?|expect\w*|output"
    r"|branch|upstream|repo\w*|pr|their|e\.g|example)\b|n['’]t\b"
)


def needed_paths(text: str, *, is_plan: bool) -> list[str]:
    """List the paths that a line needs. Only a plan proposes a file that is not there yet."""
    paths = list(named_paths(text))
    paths += [folder for folder in re.findall(_FOLDER_IN_CODE, text) if folder not in paths]
    if not paths:
        return []
    # An aside would part a file from its verb: "a/ (tools) and b/ (spades) removed".
    text = re.sub(
        r"(?<=\S) \([^()`/.]*\)", lambda aside: aside[0] if _is_fate(aside[0]) else "", text
    )
    names = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    pieces = re.split(rf"(?:\./)?({names})(?::\d+)?", text)
    prose = [re.sub(r"[`*\"\[\]§]", "", fold(piece)) for piece in pieces[::2]]
    not_needed = {
        path
        for at, path in enumerate(pieces[1::2], 1)
        if _is_the_object("§".join(prose[:at])[-200:], "§".join(prose[at:])[:200], is_plan)
    }
    return [path for path in paths if path not in not_needed]


def _is_fate(aside: str) -> bool:
    return bool(re.search(f"{_THEN_GONE}|{_CREATING}|{_REMOVING}|{_MOVING}", fold(aside)))


def certain_paths(text: str, *, is_step: bool) -> tuple[str, ...]:
    """List the files, given with their folder, that a line speaks of as being there now."""
    files = named_paths(text)
    prose = re.sub(r"\S*/\S*", "§", fold(text))
    if re.search(_MAY_BE_ABSENT, prose) or (is_step and not re.match(r"\W*fix\b.* in §", prose)):
        return ()
    # The word lists are fullest in English, so in another script only a line number is proof.
    is_plain = not any(each.isalpha() and not each.isascii() for each in prose)
    return tuple(
        path
        for path in needed_paths(text, is_plan=True)
        if path in files and "/" in path and not path.endswith("/")
        if is_plain or re.search(rf"{re.escape(path)}:\d", text)
    )


def _is_the_object(before: str, after: str, is_plan: bool) -> bool:
    """Tell whether the file between these words is what is made, moved or removed."""
    if re.match(_THEN_INSIDE, after):
        return False
    later_verbs = f"{_THEN_GONE}|{_THEN_CREATED}" if is_plan else _THEN_GONE
    if re.match(f"{_MORE_FILES}(?:{later_verbs})", after):
        return True
    clause = re.split(_CLAUSE_START, before + "§")[-1]
    verbs = [(_MOVING, _INSIDE), (_REMOVING, _RELATED)]
    if is_plan:
        verbs.append((_CREATING, _RELATED))
    for verb, other_object in verbs:
        _, *rest = re.split(verb, clause)
        if rest and not re.search(other_object, re.sub(_REFERENCES, "", rest[-1])):
            return True
    return False
