"""What holds for all of the app's code, also on screens that no other test opens."""

import ast
import importlib
import inspect
import pkgutil
import re
from functools import cache

import journal.tui
import widgets
from tests.driving import RETIRED_WORDS

MODULES = [
    importlib.import_module(module.name)
    for package in (journal.tui, widgets)
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
]


def test_no_text_has_a_retired_word():
    texts = []
    for module in MODULES:
        nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts += [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
    retired = {text for text in texts if isinstance(text, str) and RETIRED_WORDS.search(text)}
    assert retired == {"dead end"}  # the kind of a mention, which is shown as "Ruled out"


@cache
def private_names(kind):
    """Those that a class defines, and the attributes that its methods use."""
    methods = [value for value in vars(kind).values() if inspect.isfunction(value)]
    used = {name for method in methods for name in method.__code__.co_names}
    return {name for name in (*vars(kind), *used) if re.fullmatch(r"_[a-z]\w*", name)}


def test_no_class_overrides_or_uses_a_private_name_of_textual():
    ours = [
        kind
        for module in MODULES
        for kind in vars(module).values()
        if inspect.isclass(kind) and kind.__module__ == module.__name__
    ]
    assert len(ours) > 50
    for kind in ours:
        bases = [base for base in kind.__mro__ if base.__module__.startswith("textual")]
        given_to_all = private_names(type("Empty", tuple(bases[:1]), {}))
        theirs = set().union(*map(private_names, bases))
        assert private_names(kind) & theirs - given_to_all == set(), kind
