from journal.vendors import GEMINI_EDITS, GEMINI_SHELL
from journal.vendors.payloads import read_gemini_result

EDITS, SHELL, read_result = GEMINI_EDITS, GEMINI_SHELL, read_gemini_result  # Stand-ins.
