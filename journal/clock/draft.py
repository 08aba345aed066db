"""A stand-in for names that have moved."""

from journal.clock.checklist import DECISION_FIELDS as DECISION_FIELDS
from journal.clock.checklist import Draft as Draft
from journal.clock.checklist import as_decision as as_decision
from journal.clock.checklist import as_request as as_request
from journal.clock.checklist import checks_that_ran as checks_that_ran
from journal.clock.checklist import load_draft as load_draft
from journal.clock.checklist import save_draft as save_draft
from journal.clock.checklist import tick_name as tick_name
