"""A stand-in for the module `unreal` that allows only what Epic's own stub declares.

Classes, methods, their arguments and editor properties are looked up in the `unreal-stub` package.
Only the few classes in use are parsed, since the whole is 25 MB.
"""

import ast
import inspect
import re
from functools import cache
from importlib.metadata import distribution

_PLAIN = {"bool": bool, "int32": int, "float": (int, float), "str": str, "Name": str}
_PROPERTY = re.compile(r"- ``(\w+)`` \((.+?)\): +\[(Read-\w+)\]")


@cache
def _sources():
    text = distribution("unreal-stub").locate_file("unreal/unreal.py").read_text("utf-8")
    parts = re.split(r"\n(?=class |def )", text)[1:]
    return {re.match(r"\w+ (\w+)", part)[1]: part for part in parts}


def _check(value, kind, what):
    if kind in _PLAIN:
        assert isinstance(value, _PLAIN[kind]), f"{what} takes {kind}"
    elif kind != "Class" and kind in _sources():
        assert kind in [base.__name__ for base in type(value).__mro__], f"{what} takes {kind}"


class Unreal:
    """`behaviour` has functions, by name, for the calls whose results matter."""

    def __init__(self, **behaviour):
        self._behaviour = behaviour

    def __getattr__(self, name):
        assert name in _sources(), f"unreal has no {name}"
        node = ast.parse(_sources()[name]).body[0]
        made = self._class(node) if isinstance(node, ast.ClassDef) else self._function(node)
        setattr(self, name, made)
        return made

    def _class(self, node):
        bases = [getattr(self, b.id) for b in node.bases if getattr(b, "id", "") in _sources()]
        members = {}
        for item in node.body:
            if isinstance(item, ast.FunctionDef) and not item.name.startswith("_"):
                marks = {ast.unparse(mark) for mark in item.decorator_list}
                if marks <= {"classmethod"}:
                    members[item.name] = (classmethod if marks else _same)(self._function(item))
        listed = {n: rest for n, *rest in _PROPERTY.findall(ast.get_docstring(node) or "")}
        unreal = self

        def get_editor_property(self, name):
            assert name in listed, f"{node.name} has no property {name}"
            return vars(self).setdefault(name, unreal._instance(listed[name][0]))

        def set_editor_property(self, name, value):
            assert listed.get(name, "  ")[1] == "Read-Write", f"{node.name}.{name} cannot be set"
            _check(value, listed[name][0], name)
            vars(self)[name] = value

        members |= {
            method.__name__: method for method in (get_editor_property, set_editor_property)
        }
        made = type(node.name, tuple(bases), members)
        for item in node.body:
            if isinstance(item, ast.AnnAssign):  # a member of an enum
                setattr(made, item.target.id, made())
        return made

    def _function(self, node):
        def call(*arguments, **named):
            assert "deprecated" not in (ast.get_docstring(node) or "").lower(), node.name
            own, required = node.args.args, len(node.args.args) - len(node.args.defaults)
            kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
            signature = inspect.Signature(
                inspect.Parameter(one.arg, kind, default=empty if at < required else None)
                for at, one in enumerate(own)
            )
            given = signature.bind(*arguments, **named).arguments
            for one in own:
                if one.annotation and one.arg in given:
                    _check(given[one.arg], ast.unparse(one.annotation), one.arg)
            if node.name in self._behaviour:
                return self._behaviour[node.name](*given.values())
            return self._instance(ast.unparse(node.returns))

        return call

    def _instance(self, kind):
        return getattr(self, kind)() if kind in _sources() and kind not in _PLAIN else None


def _same(function):
    return function
