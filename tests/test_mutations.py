"""The notebooks are the regression suite: a 2% error in any estimator must fail one."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each gives a wrong result from the right one, r, and the factor f.
SCALED = "f * r"
FIRST = "(f * r[0], *r[1:])"
NEXT_CODE = "r + (f > 1)"  # Codes must stay whole numbers.
REFITTED = "right(first, f * np.asarray(args[0], float), *args[1:], **kwargs) if f > 1 else r"
# For each function: the notebook that must notice, and the error.
MUTATIONS = {
    "Histogram.pdf": ("01", SCALED),
    "Histogram.cdf": ("01", SCALED),
    "Histogram.ppf": ("01", SCALED),
    "Histogram.fit": ("01", REFITTED),
    "NaiveEstimator.pdf": ("02", SCALED),
    "NaiveEstimator.cdf": ("02", SCALED),
    "NaiveEstimator.ppf": ("02", SCALED),
    "NaiveEstimator.sample": ("02", SCALED),
    "Parzen.band": ("03", FIRST),
    "Parzen.grid": ("05", "(r[0], f * r[1])"),
    "Parzen.plot": (
        "05",
        "[line.set_ydata(f * line.get_ydata()) for line in r.lines[:1]] and r or r",
    ),
    "Exponential.score_samples": ("b", SCALED),
    "Normal.fit": ("06", REFITTED),
    "StudentT.cdf": ("06", SCALED),
    "Exponential.ppf": ("06", SCALED),
    "GaussianMixture.sample": ("06", SCALED),
    "EqualFrequency.fit": ("07", REFITTED),
    "Categorical.fit": ("07", "right(first, ['other']) if f > 1 else r"),
    "NaiveBayes.fit": ("07", "setattr(r, 'smoothing', f * r.smoothing) or right(r, *args)"),
    "NaiveBayes.predict": (
        "07",
        "r if f == 1 else np.where(r == first.classes_[0], *first.classes_[[1, 0]])",
    ),
    "explanation.Explanation.plot": (
        "b",
        "[bar.set_width(f * bar.get_width()) for bar in r.patches] and r",
    ),
    "fraud.fit_model": ("a", "right(*everything[:1], **(kwargs | {'smoothing': f * r.smoothing}))"),
    "fraud.compare": ("a", "r.assign(exact=f * r.exact)"),
    "datasets.load": (
        "01",
        "r.apply(lambda x: f * x if x.dtype.kind in 'if' else x) if f > 1 else r",
    ),
    "Parzen.pdf": ("03", SCALED),
    "Parzen.cdf": ("03", SCALED),
    "Parzen.ppf": ("03", SCALED),
    "Parzen.sample": ("03", SCALED),
    "Parzen.logpdf": ("04", SCALED),
    "Parzen.score": ("04", SCALED),
    "KNNDensity.pdf": ("05", SCALED),
    "SmoothKNNDensity.pdf": ("05", SCALED),
    "Normal.pdf": ("06", SCALED),
    "Normal.cdf": ("b", SCALED),
    "StudentT.pdf": ("06", SCALED),
    "Exponential.pdf": ("06", SCALED),
    "GaussianMixture.pdf": ("06", SCALED),
    "SciPyFamily._logpdf": ("06", SCALED),
    "ks_test": ("06", "r._replace(pvalue=f * r.pvalue)"),
    "compare_fits": ("06", "r.assign(bic=f * r.bic)"),
    "EqualWidth._cut": ("08", FIRST),
    "EqualFrequency._cut": ("07", FIRST),
    "NaiveBayes.predict_proba": ("07", SCALED),
    "NaiveBayes.predict_log_proba": ("07", SCALED),
    "NaiveBayes.predict_joint_log_proba": ("07", SCALED),
    "NaiveBayes.score": ("07", SCALED),
    "EqualWidth.transform": ("07", NEXT_CODE),
    "EqualFrequency.transform": ("07", NEXT_CODE),
    "Categorical.transform": ("07", NEXT_CODE),
    "EqualWidth.fit_transform": ("07", NEXT_CODE),
    "NaiveBayes.explain": ("07", "setattr(r, 'scores', f * r.scores) or r"),
    "NaiveBayes.table": ("07", SCALED),
    "WeightedNaiveBayes.predict_proba": ("08", SCALED),
    "WeightedNaiveBayes._log_factor": ("08", FIRST),
}
# Each notebook's kernel runs this first. Subclasses are left alone: each gets its own turn.
PATCH = """
def _mutate(f={factor}):
    import numpy as np
    import nplearn.fraud
    right, owner = nplearn.{name}, nplearn.{owner}
    def wrong(*everything, **kwargs):
        first, *args = everything or [None]
        r = right(*everything, **kwargs)
        return {error} if not isinstance(owner, type) or type(first) is owner else r
    nplearn.{name} = wrong
_mutate()
"""


def run_chapter(number, names, factor, folder):
    """Return pytest's exit status for the chapter, with these functions changed by the factor."""
    startup = folder / "mutation.py"
    startup.write_text(
        "".join(
            PATCH.format(
                name=name, owner=name.rsplit(".", 1)[0], error=MUTATIONS[name][1], factor=factor
            )
            for name in names
        )
    )
    (notebook,) = ROOT.glob(f"chapters/{number}-*.ipynb")
    command = [sys.executable, "-m", "pytest", "-xq", "-p", "no:cacheprovider", notebook]
    environment = os.environ | {"PYTHONSTARTUP": str(startup)}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True).returncode


def test_every_documented_method_and_function_has_a_mutation():
    page = (ROOT / "chapters" / "e-api.md").read_text(encoding="utf-8")
    documented = set(re.findall(r'help\("[\w.]+\.([a-z_]+)"\)', page))
    assert len(documented) > 20
    assert documented <= {name.split(".")[-1] for name in MUTATIONS}


@pytest.mark.mutation
@pytest.mark.parametrize("name", MUTATIONS)
def test_a_two_per_cent_error_fails_a_notebook(name, tmp_path):
    assert run_chapter(MUTATIONS[name][0], [name], 1.02, tmp_path) == pytest.ExitCode.TESTS_FAILED


# Between them, these chapters call functions with every form of error.
@pytest.mark.mutation
@pytest.mark.parametrize("number", ["01", "05", "06", "07", "a", "b"])
def test_the_same_patches_with_no_error_pass(number, tmp_path):
    assert run_chapter(number, MUTATIONS, 1.0, tmp_path) == pytest.ExitCode.OK
