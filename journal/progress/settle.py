from journal.progress.corrections import plan_settle as plan_settle
from journal.progress.corrections import step_to_settle as step_to_settle
