"""Write the API reference from the docstrings.

A page names its entries in blocks of ``help("nplearn.Parzen")`` lines, which a reader in JupyterLab
can run. On the site, each block becomes the documentation that it asks for.
"""

import inspect
import pydoc
import re
from collections.abc import Iterator
from typing import Any

from sphinx.application import Sphinx

HELP_BLOCK = re.compile(r'^```python\n((?:help\("[\w.]+"\)\n)+)```$', re.M)
DISPLAYED_MATHS = re.compile(r"^\.\. math::(.*(?:\n+ +.*)*)", re.M)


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
        docstring = inspect.getdoc(found) or ""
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


def expand_help(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = HELP_BLOCK.sub(as_directives, source[0])


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("source-read", expand_help)
    return {"parallel_read_safe": True}
