"""Problems to do by hand, drawn afresh for each seed, with worked solutions.

A kind is a function that draws numbers and returns a `Problem`. To add one, list it in `KINDS`.
`ALL_KINDS` also has each chapter's multiple-choice questions.
"""

from ..language import N_
from . import (
    counting,
    covariance,
    decision,
    fitting,
    goodness_of_fit,
    kernel_sums,
    levels,
    local_models,
    metrics,
    neighbours,
)
from .problem import Kind
from .questions import QUESTION_KINDS, QuestionKind

KINDS = [
    Kind(1, N_("The height of a histogram"), counting.histogram),
    Kind(1, N_("A probability from a histogram"), counting.histogram_area),
    Kind(2, N_("The naive estimator"), counting.naive_estimator),
    Kind(3, N_("A Parzen estimate"), kernel_sums.parzen),
    Kind(4, N_("Parzen in two dimensions"), kernel_sums.parzen_in_two_dimensions),
    Kind(4, N_("The Mahalanobis distance"), covariance.mahalanobis),
    Kind(4, N_("A kernel with a covariance"), covariance.mahalanobis_kernel),
    Kind(5, N_("The k-NN estimate"), neighbours.knn),
    Kind(5, N_("The smoothed k-NN estimate"), neighbours.smooth_knn),
    Kind(5, N_("k-NN in two dimensions"), neighbours.knn_in_two_dimensions),
    Kind(6, N_("Fitting a normal"), fitting.normal),
    Kind(6, N_("Fitting an exponential"), fitting.exponential),
    Kind(6, N_("Fitting Student's t"), fitting.student_t, core=False),
    Kind(6, N_("One step of EM"), fitting.em_step, core=False),
    Kind(6, N_("The KS statistic"), goodness_of_fit.ks, core=False),
    Kind(6, N_("Choosing by AIC"), goodness_of_fit.aic, core=False),
    Kind(6, N_("Choosing by BIC"), goodness_of_fit.bic, core=False),
    Kind(7, N_("Laplace smoothing"), levels.laplace),
    Kind(7, N_("Bins of equal width"), levels.equal_width),
    Kind(7, N_("Bins of equal frequency"), levels.equal_frequency),
    Kind(7, N_("A naive Bayes decision"), decision.naive_bayes),
    Kind(8, N_("Log loss"), metrics.log_loss, core=False),
    Kind(8, N_("Precision and recall"), metrics.precision_and_recall, core=False),
    Kind(9, N_("The Parzen classifier"), local_models.parzen_classifier, core=False),
    Kind(9, N_("The k-NN rule"), local_models.knn_rule, core=False),
    Kind(9, N_("Kernel regression"), local_models.kernel_regression, core=False),
]
AnyKind = Kind | QuestionKind
ALL_KINDS: list[AnyKind] = [*KINDS, *QUESTION_KINDS]
ALL_KINDS.sort(key=lambda kind: kind.chapter)
CHAPTERS = sorted({kind.chapter for kind in ALL_KINDS})
