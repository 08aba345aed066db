from journal.handoffs.memory_edits import approving_memory as approving_memory
from journal.handoffs.memory_edits import plan_remembering as plan_remembering
