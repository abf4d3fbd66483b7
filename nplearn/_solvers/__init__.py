"""Searches, optimisers and simulations, one to a file.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .class_fit import fit_class
from .cross_validation import CrossValidation
from .cuts import bin_of, cuts_between_ties
from .kernel_size import left_out_size
from .ks_null import classical_pvalue, rounding_matters, simulated_gaps
from .mixture_fit import fit_mixture
from .plug_in import normal_reference, plug_in_root
from .quantiles import invert
from .rounded_fit import fit_rounded, interval_width, log_likelihood
from .scipy_fit import fit_scipy, parameter_names
from .student_fit import LEAST_DF, MOST_DF, fit_student
from .summary import Summary
from .vote_weights import fit_weights, rows_to_hold_out
