"""The reader that follows the cursor: for each kind of row, its page and its keys."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Concatenate, ParamSpec

from journal.history.model import Link
from journal.progress import actions as steps
from journal.progress.corrections import plan_hiding, plan_settle
from journal.progress.dating import LOOKS_DONE
from journal.progress.model import OPEN_ROLES, step_name
from journal.progress.tasks import plan_start
from journal.repo.plan import Plan
from journal.repo.workspace import CONFIG, Workspace
from journal.status.changes import first_changed_line
from journal.status.drift.fixes import plan_dismissal, plan_fix
from journal.status.drift.records import LOST_RECORD
from journal.status.model import Finding
from journal.stores.actions import dismissing
from journal.tui import forms, pages
from journal.tui.continuing import resume
from journal.tui.dialogs import Choice
from journal.tui.key_order import Action
from journal.tui.keys import key_for, with_keys
from journal.tui.pages import PageMaker, PageReader, text_page
from journal.tui.rows.markdown import markdown_page
from journal.tui.rows.records import failure_rows
from journal.tui.rows.work import field_label
from journal.work.actions import plan_pause, plan_resume, plan_update
from journal.work.model import WORK_TEXTS
from widgets import selections
from widgets.reader import page_of
from widgets.selections import Place

P = ParamSpec("P")


def _warning_page(text: str, remark: str = "") -> PageMaker:
    return lambda _: text_page("Warning", text)._replace(remark=remark)


class CursorReader(PageReader):
    place = Place()  # where the row under the cursor is written
    keys: Mapping[str, Action] = {}  # that it offers
    pinned: PageMaker | None = None  # shown in the place of the row's page until the cursor moves

    async def follow(self, message: selections.Selected[Any]) -> None:
        """Handle a list's message at once, so that the next key finds the row's keys."""
        await self.on_event(message)
        self.pinned = None if message.is_by_user else self.pinned
        self.load(self.pinned or self._row_page, self.pinned or message.key)

    def pin(self, page: PageMaker) -> None:
        self.pinned = page
        self.load(page, page)

    def _offer(self, page: PageMaker, place: Place, **keys: Action | None) -> None:
        self._row_page, self.place = page, place
        edit = partial(self.app.edit, *place) if place.file else None
        self.keys = {name: action for name, action in {"edit": edit, **keys}.items() if action}

    def _writing(
        self, plan: Callable[Concatenate[Workspace, P], Plan], *args: P.args, **kwargs: P.kwargs
    ) -> Action:
        return lambda: self.app.write(plan, *args, **kwargs)

    def _opening(self, kind: str, id: str, number: int = 0) -> Action:
        return partial(self.app.follow, Link(kind, id, number))

    def _file_page(self, place: Place, last: int = 0, remark: str = "") -> PageMaker:
        status = self.app.status
        return lambda ws: pages.place_page(ws, status, *place, last)._replace(remark=remark)

    def on_nothing_selected(self) -> None:
        lead = self.app.status.lead
        welcome = f"There is no plan yet. Press {key_for('add')} to add the first step."
        if lead.source.exists:
            self._offer(self._file_page(Place(lead.file)), Place(lead.file))
        else:
            self._offer(lambda _: text_page("", welcome, "dim"), Place(lead.file))

    def on_fold_selected(self, message: selections.FoldSelected) -> None:
        place = Place(message.record.file)
        if any(source.file == place.file for source in self.app.status.sources):
            self._offer(self._file_page(place), place)
        else:
            self.on_nothing_selected()

    def on_section_selected(self, message: selections.SectionSelected) -> None:
        self._offer(self._file_page(message.record), message.record)

    def on_step_selected(self, message: selections.StepSelected) -> None:
        app, item, writing = self.app, message.record, self._writing
        work, finding = app.status.tasks.active, app.status.contradiction_of(item)
        is_current = work and item.is_step_of(work)
        may_start = item.role in OPEN_ROLES and not is_current
        remarks = (
            item.looks_done and f"Looks done: {item.looks_done}",
            finding and f"This line {finding.message}",
            item.remark,
            f"A guess: {app.thread.doubt}" if app.thread.doubt and item == app.thread.step else "",
        )
        name, place = step_name(item), Place(item.file, item.line or 1)
        looks_done = Finding(f"{name} looks done", name, item.file, kind=LOOKS_DONE)

        def reworded(workspace: Workspace, text: str) -> Plan:
            return steps.plan_reword(workspace, item, text)

        self._offer(
            self._file_page(place, item.end_line, next(filter(None, remarks), "")),
            place,
            settle=writing(plan_settle, item) if item in app.thread.guesses else None,
            tick=writing(steps.plan_toggle, app.caller, item),
            take_up=writing(plan_start, app.caller, item.title) if may_start else None,
            pause=writing(plan_pause, work) if is_current else None,
            fix=writing(plan_fix, app.caller, finding) if finding and finding.fix else None,
            reword=partial(forms.ask_for_line, app, "Reword", reworded, item.text),
            remove=None if item.looks_done else writing(steps.plan_remove, item),
            dismiss=writing(plan_dismissal, looks_done) if item.looks_done else None,
            move_up=writing(steps.plan_move, item, -1),
            move_down=writing(steps.plan_move, item, 1),
        )

    def on_work_selected(self, message: selections.WorkSelected) -> None:
        work, caller = message.record, self.app.caller
        is_current = work == self.app.status.tasks.active
        self._offer(
            lambda _: pages.work_page(work),
            Place(work.file),
            tick=self._writing(steps.plan_finish, caller, work.id),
            take_up=None if is_current else self._writing(plan_resume, caller, work.id),
            pause=self._writing(plan_pause, work) if is_current else None,
        )

    def on_work_note_selected(self, message: selections.WorkNoteSelected) -> None:
        work, field, texts = message.record

        def replaced(workspace: Workspace, text: str) -> Plan:
            dropped = {} if field in WORK_TEXTS else {field: texts}
            update = forms.typed_notes(work, {field: text})._replace(drop=dropped)
            return plan_update(workspace, update, work)

        title = field_label(field).capitalize()
        self._offer(
            lambda _: pages.work_page(work),
            Place(work.file),
            reword=partial(forms.ask_for_line, self.app, title, replaced, ", ".join(texts)),
            remove=self._writing(replaced, ""),
        )

    def on_decision_selected(self, message: selections.DecisionSelected) -> None:
        decision = message.record
        self._offer(
            partial(pages.decision_page, status=self.app.status, decision=decision),
            Place(decision.file, decision.line or 1),
            open=self._opening("decision", decision.id),
            supersede=partial(forms.ask_for_decision, self.app, decision),
            withdraw=partial(forms.ask_to_withdraw, self.app, decision),
        )

    def on_change_selected(self, message: selections.ChangeSelected) -> None:
        file = message.record

        async def edit() -> None:
            await self.app.edit(file, await self.app.attempt(first_changed_line, file) or 1)

        page = partial(pages.uncommitted_page, file=file)
        self._offer(page, Place(file), edit=edit, why=self._opening("why", file))

    def on_commit_selected(self, message: selections.CommitSelected) -> None:
        self._offer(partial(pages.commit_page, commit=message.record), Place())

    def on_check_selected(self, message: selections.CheckSelected) -> None:
        self._offer(partial(pages.check_page, app=self.app, check=message.record), Place(CONFIG))

    def on_failing_test_selected(self, message: selections.FailingTestSelected) -> None:
        check, test, where = message.record
        file, _, line = where.rpartition(":")
        place = Place(file, int(line) if line.isdecimal() else 1)
        page = partial(pages.check_page, app=self.app, check=check, test=test)
        self._offer(page, place, open=self._opening("file", *place) if file else None)

    def on_failure_selected(self, message: selections.FailureSelected) -> None:
        failure = message.record
        self._offer(
            lambda _: page_of("A failed command", failure_rows(failure)),
            Place(failure.file or "", failure.line or 1),
            open=self._opening("failure", failure.id),
            dismiss=self._writing(dismissing, failure),
        )

    def on_finding_selected(self, message: selections.FindingSelected) -> None:
        finding = message.record
        place = Place(finding.file or "", finding.line or 1)
        offer = f"{key_for('fix')}: {finding.fix.label}" if finding.fix else ""
        page = _warning_page(finding.text, offer)
        if finding.file and finding.line:
            page = self._file_page(
                place, place.line, " · ".join(filter(None, (finding.text, offer)))
            )
        fix = self._writing(plan_fix, self.app.caller, finding)
        dismiss = self._writing(plan_dismissal, finding)

        async def dismiss_or_fix() -> None:
            chosen: Action | None = dismiss
            if finding.kind == LOST_RECORD and finding.fix:  # Dismissing it cannot be undone.
                options = [
                    (f"Fix: {finding.fix.label}", fix),
                    ("Remove every copy, for good", dismiss),
                ]
                chosen = await self.app.ask(Choice("Warning", options, finding.text))
            if chosen:
                await chosen()

        self._offer(page, place, fix=fix if finding.fix else None, dismiss=dismiss_or_fix)

    def on_problem_selected(self, message: selections.ProblemSelected) -> None:
        problem = message.record
        self._offer(_warning_page(problem.message), Place(problem.file or ""))

    def on_doubt_selected(self, message: selections.DoubtSelected) -> None:
        hide = self._writing(plan_hiding, message.record)
        self._offer(_warning_page(with_keys(message.record)), Place(), dismiss=hide)

    def on_agent_selected(self, message: selections.AgentSelected) -> None:
        self._offer(partial(pages.agent_page, status=self.app.status, live=message.record), Place())

    def on_session_selected(self, message: selections.SessionSelected) -> None:
        session = message.record
        self._offer(
            partial(pages.session_page, session=session),
            Place(session.file),
            open=self._opening("session", session.id),
            resume=partial(resume, self.app, session.id) if session.conversation else None,
        )

    def on_handoff_selected(self, message: selections.HandoffSelected) -> None:
        handoff = message.record
        self._offer(
            lambda _: markdown_page(f"Handoff · {handoff.topic}", handoff.body.strip()),
            Place(handoff.file),
            open=self._opening("handoff", handoff.topic),
        )
