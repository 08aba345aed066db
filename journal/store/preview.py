"""The workspace as it would be after a plan, for reading only."""

from journal.model.plan import Plan
from journal.store.workspace import Workspace


class Preview(Workspace):
    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        super().__init__(workspace.root)
        self.git = workspace.git
        self._planned = {change.file: change.new for change in plan.changes}

    def read_bytes(self, file: str) -> bytes | None:
        return self._planned[file] if file in self._planned else super().read_bytes(file)

    def names(self, folder: str) -> list[str]:
        planned = (file.rpartition("/") for file in self._planned)
        return list({*super().names(folder), *(name for at, _, name in planned if at == folder)})
