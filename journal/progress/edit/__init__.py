"""Editing a free-form progress file: its lists, its marks and the journal's section."""
