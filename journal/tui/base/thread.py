"""Which step is the current one."""

from journal.progress.model import steps_of
from journal.progress.tasks import step_of
from journal.status.model import Status
from journal.status.steps import first_step, why_no_step
from widgets.progress_rows import Thread


def read_thread(status: Status) -> Thread:
    """Find the step that is being worked on, or else the one that comes next."""
    if work := status.tasks.active:
        return Thread(step_of(status.sources, work))
    step = first_step(status)
    if step is None:
        return Thread(is_finished=why_no_step(status) == "finished")
    # A candidate has its heading in the place of its parent, so the keys act on the step itself.
    listed = {(item.file, item.line): item for item in (*steps_of(status.sources), step.item)}
    guesses = ((listed.get((each.file, each.line), each), each.parent) for each in step.candidates)
    return Thread(step.item, step.doubt, tuple(guesses))
