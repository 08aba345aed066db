from journal.progress.corrections import SECTION as SECTION
from journal.progress.corrections import NextList as NextList
from journal.progress.corrections import lists_to_ask_about as lists_to_ask_about
from journal.progress.corrections import offered_lists as offered_lists
from journal.progress.corrections import plan_choice as plan_choice
from journal.progress.corrections import plan_next_list as plan_next_list
