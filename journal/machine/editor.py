from journal.machine.programs import run_editor as run_editor
