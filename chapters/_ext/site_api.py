"""Write the API reference from the docstrings, with examples that run when they are copied.

A page names its entries in blocks of ``help("nplearn.Parzen")`` lines, which a reader in JupyterLab
can run. On the site, each block becomes the documentation that it asks for.
"""

import ast
import doctest
import inspect
import pydoc
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from types import ModuleType
from typing import Any

from sphinx.application import Sphinx

import nplearn

HELP_BLOCK = re.compile(r'^```python\n((?:help\("[\w.]+"\)\n)+)```$', re.M)
DISPLAYED_MATHS = re.compile(r"^\.\. math::(.*(?:\n+ +.*)*)", re.M)
PUBLIC_IMPORT = re.compile(
    r"\s*>>> (from nplearn import [A-Z]\w*(, [A-Z]\w*)*|import nplearn as npl)$"
)


def entries(block: re.Match[str]) -> Iterator[tuple[str, Any]]:
    for name in re.findall(r'"(.+)"', block[1]):
        if (found := pydoc.locate(name)) is None:
            raise LookupError(f'help("{name}") finds nothing. Correct the name or remove the line.')
        yield name, found


def as_directives(block: re.Match[str]) -> str:
    directives, classes = [], set()
    for name, found in entries(block):
        owner, _, member = name.rpartition(".")
        kind = "method" if inspect.isroutine(found) else "attribute"
        if inspect.isclass(found):
            classes.add(name)
            directives += [f".. autoclass:: {name}"]
        elif owner in classes:
            directives += [f"   .. auto{kind}:: {member}"]
        elif inspect.isclass(pydoc.locate(owner)):
            module, _, cls = owner.rpartition(".")
            directives += [f".. currentmodule:: {module}", f".. auto{kind}:: {cls}.{member}"]
            directives += [".. currentmodule:: None"]
        else:
            directives += [f".. autofunction:: {name}"]
    return "```{eval-rst}\n" + "\n\n".join(directives) + "\n```"


def as_text(block: re.Match[str]) -> str:
    """The same entries in plain Markdown, for the pages that a reader downloads."""
    texts = []
    for name, found in entries(block):
        docstring = "\n".join(runnable((inspect.getdoc(found) or "").splitlines(), found))
        texts += [f"### {name}", f"`{name}{parameters(found)}`"]  # Links lead to the heading.
        for place, part in enumerate(DISPLAYED_MATHS.split(docstring)):
            if place % 2:
                rows = re.sub(r"\n\s*\n", r" \\\\\n", part.strip())
                texts += [f"$$\n\\begin{{aligned}}{rows}\\end{{aligned}}\n$$"]
            elif part.strip():
                plain = re.sub(r":\w+:`", "`", part.strip("\n"))
                texts += [f"```text\n{plain}\n```"]
    return "\n\n".join(texts)


def parameters(found: Any) -> str:
    if not callable(found):
        return ""
    listed = [p for p in inspect.signature(found).parameters.values() if p.name != "self"]
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in listed]))


def runnable(lines: list[str], documented: Any) -> Iterator[str]:
    """Rewrite each example, which doctest runs inside its module, for an empty interpreter."""
    for _, group in groupby(lines, key=lambda line: not line.strip()):
        paragraph = list(group)
        if paragraph[0].lstrip().startswith(">>>"):
            module = sys.modules[getattr(documented, "fget", documented).__module__]
            paragraph = with_imports(paragraph, module)
        yield from paragraph


def with_imports(example: list[str], module: ModuleType) -> list[str]:
    indent = example[0].partition(">>>")[0]
    example = [line for line in example if not PUBLIC_IMPORT.match(line)]
    imports = set()
    for name in free_names(example) & {*vars(module), *nplearn.__all__}:
        statement, prefix = origin(name, module)
        imports.add(statement)
        use = re.compile(rf"(?<![\w.'\"]){name}\b(?!=)")
        example = [
            use.sub(prefix + name, line) if line.lstrip().startswith((">>>", "...")) else line
            for line in example
        ]
    if any("npl." in line for line in example):
        imports.add("import nplearn as npl")
    return [f"{indent}>>> {statement}" for statement in sorted(imports)] + example


def free_names(example: list[str]) -> set[str]:
    """The names that an example uses and does not define."""
    steps = doctest.DocTestParser().get_examples("\n".join(example))
    used, defined = set[str](), set[str]()
    for node in ast.walk(ast.parse("".join(step.source for step in steps))):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name)
    return used - defined


def origin(name: str, module: ModuleType) -> tuple[str, str]:
    """The import, and the prefix, by which a reader reaches one of a module's global names."""
    package, _, short = module.__name__.rpartition(".")
    if name in nplearn.__all__:
        return "import nplearn as npl", "npl."
    if inspect.ismodule(value := getattr(module, name)):
        return f"import {value.__name__} as {name}".replace(f" {name} as ", " "), ""
    if short in nplearn.__all__:
        return "import nplearn as npl", f"npl.{short}."
    return f"from {package} import {short}", f"{short}."


def expand_help(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = HELP_BLOCK.sub(as_directives, source[0])


def rewrite_examples(
    app: Sphinx, kind: str, name: str, found: Any, _: Any, lines: list[str]
) -> None:
    lines[:] = list(runnable(lines, found))


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("source-read", expand_help)
    app.connect("autodoc-process-docstring", rewrite_examples)
    return {"parallel_read_safe": True}
