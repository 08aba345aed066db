"""Frozen records, evidence levels and errors.

Records are named tuples because importing `dataclasses` alone costs a tenth of a `journal brief`.
"""
