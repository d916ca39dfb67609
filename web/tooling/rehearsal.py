"""Saves the page from compiling regular expressions, and the methods of dataclasses and tuples.

This file is Python's `sitecustomize` twice. In the build it notes what a start compiles. In the
page `NOTED` has been filled in, and only what it lacks is compiled.
"""

import _sre
import builtins
import importlib
import marshal
from collections.abc import Callable
from typing import Any

NOTED = b""

noted: Any = marshal.loads(NOTED) if NOTED else ({}, {})
patterns, sources = noted
matcher: Any = _sre
compiler: Any = importlib.import_module("re._compiler")
compile_afresh, assemble = compiler.compile, matcher.compile


def compile_pattern(pattern: Any, flags: int = 0) -> Any:
    def noting(text: Any, all_flags: int, code: list[int], *groups: Any) -> Any:
        patterns[text, int(flags)] = int(all_flags), list(map(int, code)), *groups
        return assemble(text, all_flags, code, *groups)

    if (pattern, flags) in patterns:
        return assemble(pattern, *patterns[pattern, flags])
    matcher.compile = assemble if NOTED else noting
    return compile_afresh(pattern, flags)


def running(mode: str) -> Callable[..., Any]:
    """A stand-in for `exec` or `eval`."""

    def run(source: str, *namespaces: Any) -> Any:
        if not NOTED:
            sources[source] = compile(source, "<string>", mode)
        return getattr(builtins, mode)(sources.get(source, source), *namespaces)

    return run


def filled_in(this_file: str) -> str:
    return this_file.replace('b""', repr(marshal.dumps(noted)), 1)


compiler.compile = compile_pattern
vars(importlib.import_module("collections"))["eval"] = running("eval")
vars(importlib.import_module("dataclasses"))["exec"] = running("exec")
