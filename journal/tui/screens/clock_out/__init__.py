"""The clock-out checklist."""
