"""Put the fraud calculator in place of each notebook cell that has the tag `fraud-calculator`.

In JupyterLab that cell calls `explain`. The site has no Python, so the form carries the fitted
model, and calculator.js does the arithmetic.
"""

import html
import json
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from tagged_cells import replace_tagged_cells

from nplearn import datasets, fraud
from nplearn.book.language import N_, _

NAME = "fraud-calculator"
MEANINGS = {
    "arrears": N_("behind with repayments"),
    "current": N_("repaying on time"),
    "paid": N_("repaid in full"),
    "none": N_("there is none"),
    "coapplicant": N_("a joint applicant"),
    "guarantor": N_("a guarantor"),
    "free": N_("lives rent-free"),
    "own": N_("owns the home"),
    "rent": N_("rents the home"),
}
# The script shows the form and removes the note, which is all that the PDF has.
FORM = """<p><em>{still}</em></p>
<form class="calculator" aria-label="{title}" autocomplete="off" hidden
 data-model="{model}">
<div class="calculator-fields">{fields}</div>
<p class="calculator-help">{blank}
<button type="reset">{reset}</button></p>
<div class="calculator-verdict" role="status"></div>
<table class="calculator-working" aria-label="{working}">
<thead><tr><th scope="col">{factor}</th>
<th scope="col">{fraud}</th><th scope="col">{not_fraud}</th></tr></thead><tbody></tbody></table>
</form>"""


def fitted_model() -> dict[str, Any]:
    """Return what the form needs of the notes' model. Each pair is (fraud, not fraud)."""
    loans = datasets.load("fraud")
    sizes = loans["fraud"].value_counts().reindex(list(fraud.CLASSES))
    # With no smoothing, a table holds count / class size.
    model = fraud.fit_model(loans, smoothing=0)
    tables = {name: model.table(name) for name in fraud.QUERY}
    balance = tables.pop("account_balance")
    counts = {name: table.reindex(columns=sizes.index) * sizes for name, table in tables.items()}
    bins = tables.pop("loan_amount").index
    return {
        "sizes": sizes.tolist(),
        "counts": {name: n.round().to_numpy(int).tolist() for name, n in counts.items()},
        "levels": {name: table.index.tolist() for name, table in tables.items()},
        "thresholds": [interval.right for interval in bins[:-1]],
        "rate": balance[True]["rate"],
        "mean": balance[False]["mean"],
        "sd": balance[False]["sd"],
        "largestBalance": loans["account_balance"].max(),
    }


def level_name(level: str) -> str:
    """The table of loans stays English, so a translation keeps the level beside its meaning."""
    meaning = _(MEANINGS[level])
    return level if meaning == MEANINGS[level] else f"{meaning}({level})"


def field(name: str, label: str, start: Any, levels: list[str] | None = None) -> str:
    if levels is None:
        control = f'<input name="{name}" value="{start}" inputmode="decimal" spellcheck="false">'
    else:
        options = "".join(
            f'<option value="{one}"{" selected" * (one == start)}>{level_name(one)}</option>'
            for one in levels
        )
        unknown = _("(unknown)")
        control = f'<select name="{name}"><option value="">{unknown}</option>{options}</select>'
    return f"<label><span>{label}</span>{control}</label>"


def form() -> str:
    labels = {
        "credit_history": _("Credit history"),
        "guarantor": _("Guarantor"),
        "accommodation": _("Accommodation"),
        "account_balance": _("Account balance"),
        "loan_amount": _("Loan amount"),
        "k": _("Smoothing <i>k</i>"),
    }
    model, starts = fitted_model(), {**fraud.QUERY, "k": fraud.fit_model().smoothing}
    fields = [field(name, labels[name], starts[name], model["levels"].get(name)) for name in starts]
    return FORM.format(
        model=html.escape(json.dumps(model)),
        fields="\n".join(fields),
        still=_("The calculator works on the book’s website, with JavaScript on."),
        title=_("Fraud calculator"),
        blank=_("Leave a feature blank if it is unknown."),
        reset=_("Back to the notes’ applicant"),
        working=_("The working"),
        factor=_("Factor"),
        fraud=_("Fraud"),
        not_fraud=_("Not fraud"),
    )


class Calculator(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", form(), format="html")]


def add_assets(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if '<form class="calculator"' in context.get("body", ""):
        app.add_css_file("calculator.css")
        app.add_js_file("calculator.js", loading_method="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive(NAME, Calculator)
    replace_tagged_cells(app, NAME, lambda code, notebook: f"```{{{NAME}}}\n```")
    app.connect("html-page-context", add_assets)
    return {"parallel_read_safe": True}
