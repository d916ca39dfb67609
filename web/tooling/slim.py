"""Rewrites a zip of Python code as bytecode, without the parts that the page never imports.

It runs inside Pyodide, so that the bytecode is for that Python. This halves the start-up time.
"""

import ast
import io
import json
import marshal
import re
import tomllib
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

UNUSED = re.compile(
    r"""
    numpy/(f2py|testing|fft|doc|core|polynomial|ctypeslib|_pyinstaller|_core/include)/
    | numpy/.*(\.(pyi|pxd|a|ini|pc)$ | _tests\. | _simd\. | conftest | lapack_lite | recfunctions)
    | numpy/(.*/)?(tests|_examples)/
    | numpy-.*/licenses/
    | engine/(__main__|service/command)
    | (_pyrepl|ctypes|dbm|http|multiprocessing|pydoc_data|sqlite3|tomllib|unittest|wsgiref|xml
       |xmlrpc|venv)/
    | asyncio/(proactor_events|tools|windows_)
    | concurrent/(futures/process|interpreters)
    | email/(mime/|_header_value_parser|contentmanager|headerregistry|policy)
    | encodings/(cp(0|1[01]|[57]|42|86|87)|mac_(?!roman)|hp_|palmos|ptcp|kz)
    | logging/(config|handlers) | pyodide/console | urllib/(request|robotparser)
    | (_pydecimal|_pydatetime|_pyio|argparse|bdb|cmd|compileall|configparser|doctest|filecmp
       |fileinput|ftplib|getopt|getpass|gettext|imaplib|mailbox|modulefinder|optparse|pdb
       |pickletools|plistlib|poplib|profile|pstats|py_compile|pyclbr|pydoc|rlcompleter|shelve
       |smtplib|socketserver|symtable|tabnanny|timeit|trace|wave|zipapp)\.py
    """,
    re.VERBOSE,
)
ONLY_DOCSTRINGS = re.compile(r"numpy/_core/_add_newdocs\w*\.py")
READS_ITS_DOCSTRINGS = ("pyodide/", "_pyodide/")
FIXED_DATE = (2020, 1, 1, 0, 0, 0)


def slim(source: str, destination: str) -> None:
    with zipfile.ZipFile(source) as archive:
        used = {name: archive.read(name) for name in archive.namelist() if not UNUSED.match(name)}
    files = dict(slimmed(name, content) for name, content in used.items() if not name.endswith("/"))
    if source.endswith(".whl"):
        # src/worker/unpacking.ts opens the bundle. Pyodide does not see the compiled libraries in
        # it, so each is loaded only if it is imported.
        listed = {name: files.pop(name) for name in list(files) if ".dist-info/" in name}
        files = listed | {"bundle.zip": stored(files)}
    else:
        files |= {name: b"" for name in used if name.endswith("/")}
        # The engine's messages are TOML only in name, since Python parses JSON in compiled code.
        files |= dict([slimmed("tomllib.py", b"from json import loads")])
    Path(destination).write_bytes(stored(files))


def slimmed(name: str, content: bytes) -> tuple[str, bytes]:
    if name.endswith(".py"):
        return f"{name}c", bytecode(name, b"" if ONLY_DOCSTRINGS.match(name) else content)
    if name.startswith("engine/") and name.endswith(".toml"):
        messages = tomllib.loads(content.decode())
        return name, json.dumps(messages, ensure_ascii=False, separators=(",", ":")).encode()
    return name, content


def stored(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, FIXED_DATE), content)
    return output.getvalue()


def bytecode(name: str, source: str | bytes) -> bytes:
    optimize = 0 if name.startswith(READS_ITS_DOCSTRINGS) else 2
    tree = ast.parse(source)
    if name.startswith("engine/"):
        drop_signature_types(tree)
        mark_classes_documented(tree)
    code = compile(tree, name, "exec", dont_inherit=True, optimize=optimize)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def drop_signature_types(tree: ast.Module) -> None:
    """An annotated function carries a second one, never called, that evaluates its types."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None


def mark_classes_documented(tree: ast.Module) -> None:
    """A dataclass with no docstring spends a third of its making on writing one."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and node.decorator_list:
            node.body += ast.parse("__doc__ = __qualname__").body
