"""Runs inside the image. Tries every import in the package, also those within functions.

It prints the failures as JSON: for each, the file that imports and the package that is missing.
"""

import ast
import json
from pathlib import Path

import samesense

PACKAGE = Path(samesense.__file__).parent

failures = []
for path in sorted(PACKAGE.rglob("*.py")):
    file = path.relative_to(PACKAGE)
    nodes = ast.walk(ast.parse(path.read_text()))
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    if file.stem != "__main__":
        imports.append(f"import samesense.{'.'.join(file.with_suffix('').parts)}")
    scope = {"__package__": ".".join(("samesense", *file.parent.parts))}  # for relative imports
    for statement in imports:
        try:
            exec(statement.removesuffix(".__init__"), scope)
        except ImportError as error:
            cause = error.__cause__ or error  # an extra's module rewords the error
            if not isinstance(cause, ModuleNotFoundError):
                raise
            failures.append((file.as_posix(), cause.name.partition(".")[0]))
print(json.dumps(failures))
