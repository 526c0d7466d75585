"""Reads a JSON list of base64 texts, and writes what the ast module makes of each, as peerResult."""

import ast
import base64
import itertools
import json
import sys


def functions(text, tree):
    starts = [0, 0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            first = (getattr(node, "decorator_list", None) or [node])[0]
            start = starts[first.lineno] + first.col_offset
            yield {
                "Name": getattr(node, "name", ""),
                "Start": start if first is node else text.rindex(b"@", 0, start),
                "End": starts[node.end_lineno] + node.end_col_offset,
            }


def result(text):
    try:
        tree = ast.parse(text.decode())
    except (SyntaxError, ValueError):
        return {"Parses": False}
    return {"Parses": True, "Functions": list(functions(text, tree))}


json.dump([result(base64.b64decode(text or "")) for text in json.load(sys.stdin)], sys.stdout)
