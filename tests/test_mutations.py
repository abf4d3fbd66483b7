"""The notebooks are the regression suite: a 2% error in any estimator must fail one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.mutation

ROOT = Path(__file__).parents[1]
# Each gives a wrong result from the right one, r, and the factor f.
SCALED = "f * r"
FIRST = "(f * r[0], *r[1:])"
NEXT_CODE = "r + (f > 1)"  # Codes must stay whole numbers.
# For each function: the notebook that must notice, and the error. No notebook prints a number from
# NaiveEstimator.cdf or Parzen.band, so only the unit tests guard those.
MUTATIONS = {
    "Histogram.pdf": ("01", SCALED),
    "Histogram.cdf": ("01", SCALED),
    "NaiveEstimator.pdf": ("02", SCALED),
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
    import nplearn
    right, owner = nplearn.{name}, nplearn.{owner}
    def wrong(first, *args, **kwargs):
        r = right(first, *args, **kwargs)
        return {error} if owner is right or type(first) is owner else r
    nplearn.{name} = wrong
_mutate()
"""


def run_chapter(number, names, factor, folder):
    """Return pytest's exit status for the chapter, with these functions changed by the factor."""
    startup = folder / "mutation.py"
    startup.write_text(
        "".join(
            PATCH.format(
                name=name, owner=name.split(".")[0], error=MUTATIONS[name][1], factor=factor
            )
            for name in names
        )
    )
    (notebook,) = ROOT.glob(f"chapters/{number}-*.ipynb")
    command = [sys.executable, "-m", "pytest", "-xq", "-p", "no:cacheprovider", notebook]
    environment = os.environ | {"PYTHONSTARTUP": str(startup)}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True).returncode


@pytest.mark.parametrize("name", MUTATIONS)
def test_a_two_per_cent_error_fails_a_notebook(name, tmp_path):
    assert run_chapter(MUTATIONS[name][0], [name], 1.02, tmp_path) == pytest.ExitCode.TESTS_FAILED


# Between them, these chapters call functions with every form of error.
@pytest.mark.parametrize("number", ["06", "07"])
def test_the_same_patches_with_no_error_pass(number, tmp_path):
    assert run_chapter(number, MUTATIONS, 1.0, tmp_path) == pytest.ExitCode.OK
