"""What the journal concludes from records and facts. No I/O."""
