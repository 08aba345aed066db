"""Editing a progress file's text, as the commands do, without a repository."""

from journal.progress.edit.editor import ProgressEditor
from journal.progress.model import Dialect
from journal.progress.read.digest import read_progress
from journal.text.lines import spliced
from journal.text.moments import now

START, END = "<!-- session-journal:start -->", "<!-- session-journal:end -->"


def section(*paragraphs):
    return f"{START}\n## Next session\n\n" + "\n\n".join(paragraphs) + f"\n{END}\n"


def dated(summary="Worked", commit=""):
    return f"Clocked out on {now().date()}{commit and f' at {commit}'}: {summary}."


def edited(text, edit, next_list=""):
    editor = ProgressEditor(text, Dialect(next_list=next_list))
    edit(editor)
    return spliced(text, editor.finish().splices())


def add(text, role, words, **options):
    return edited(text, lambda editor: editor.add(role, words, **options))


def on_item(text, role, method, *arguments, at=0):
    item = read_progress(text).items(role)[at]
    return edited(text, lambda editor: getattr(editor, method)(editor.locate(item), *arguments))


def texts(text, role):
    return [item.text for item in read_progress(text).items(role)]
