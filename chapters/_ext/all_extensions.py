"""Load each module here with "site" in its name, so that none needs a line in `_config.yml`."""

import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, Any]:
    sys.path.append(str(Path(__file__).parents[1] / "_tools"))  # The translation shares its code.
    for module in sorted(Path(__file__).parent.glob("*site*.py")):
        app.setup_extension(module.stem)
    return {"parallel_read_safe": True}
