"""The readers of each tool's plans. `repo/conventions.py` names them, and says where the files are.

Each gives the steps in the order of the tool that owns them.
"""
