"""Adding a decision to a log or a folder of records, and changing a decision's status."""
