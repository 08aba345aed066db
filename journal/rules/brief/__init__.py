"""The brief: what is said, how it is ranked, and how it is made to fit."""
