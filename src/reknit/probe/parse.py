"""Parse source for a Reknit that runs on an older Python than the user's.

Each line of stdin is a JSON string. Each answer is a line: a tree, or a syntax error.
"""

import ast
import json
import sys
import warnings


def encode(node: object) -> object:
    if isinstance(node, list):
        return [encode(each) for each in node]
    if isinstance(node, ast.AST):
        return {
            "kind": type(node).__name__,
            "base": type(node).__mro__[1].__name__,
            "fields": {name: encode(getattr(node, name, None)) for name in node._fields},
            "place": {name: getattr(node, name, None) for name in node._attributes},
        }
    return {"literal": ast.unparse(ast.Constant(node))}  # type: ignore[arg-type]


def main() -> None:
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        try:
            tree = ast.parse(json.loads(line))
            compile(tree, "<source>", "exec", dont_inherit=True)
            answer = {"tree": encode(tree)}
        except SyntaxError as error:
            answer = {"error": [error.msg, error.lineno, error.offset]}
        except (RecursionError, MemoryError, ValueError) as error:
            answer = {"error": [str(error), 1, 1]}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
