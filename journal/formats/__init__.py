"""Text to records, and edits to text. No I/O."""
