"""One module a convention. `repo/conventions.py` says where the files of each are.

Each has `read(files) -> Progress`, with the steps in the order of the tool that owns them.
One whose steps are not ticked by one box also has `set_done(text, item, is_done) -> list[Splice]`.
"""
