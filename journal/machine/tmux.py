from journal.machine.programs import can_reach as can_reach
from journal.machine.programs import go_to_pane as go_to_pane
