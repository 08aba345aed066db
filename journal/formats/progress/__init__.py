"""Progress and handoff files: `read` says what they hold, and `edit` changes them."""
