"""How well and how fast naive Bayes classifies real tables, beside scikit-learn's models."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn import compose, dummy, ensemble, impute, linear_model, naive_bayes, preprocessing
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import nplearn as npl

from . import real_tables
from .timing import best_time

PRIOR, LOGISTIC = "ignoring the features", "logistic regression"
PLAIN, WEIGHTED = "NaiveBayes()", "WeightedNaiveBayes()"


def encoded(model):
    """Scale the numbers, fill a missing one with the median, and give each level a column."""
    numbers = make_pipeline(impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler())
    encoder = compose.make_column_transformer(
        (numbers, compose.make_column_selector(dtype_include="number")),
        remainder=preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(encoder, model)


MODELS = {
    PRIOR: dummy.DummyClassifier(),
    "GaussianNB": encoded(naive_bayes.GaussianNB()),
    "NaiveBayes(numeric=Normal())": npl.NaiveBayes(numeric=npl.Normal()),
    PLAIN: npl.NaiveBayes(),
    WEIGHTED: npl.WeightedNaiveBayes(),
    LOGISTIC: encoded(linear_model.LogisticRegression(max_iter=1000)),
    "gradient boosting": encoded(ensemble.HistGradientBoostingClassifier(random_state=0)),
}


def log_loss(model, X, y):
    """Return the mean over three stratified folds, with probabilities clipped at 1e-15."""
    y, folds = pd.factorize(y)[0], StratifiedKFold(3, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of unseen levels.
        p = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
    return -np.log(p[np.arange(len(y)), y].clip(1e-15)).mean()


def row(data, measure, model, value, target=None):
    return {"data": data, "measure": measure, "model": model, "value": value, "target": target}


def on_real_tables(data, tables):
    losses = pd.DataFrame(
        [{name: log_loss(model, X, y) for name, model in MODELS.items()} for _, X, y in tables]
    )
    for name in MODELS:
        ratio = stats.gmean(losses[name] / losses[LOGISTIC])
        target = {PLAIN: 1.48, WEIGHTED: 1.04}.get(name)
        yield row(data, "log loss over logistic regression's", name, ratio, target)
    for name in list(MODELS)[1:]:
        worst = (losses[name] / losses[PRIOR]).max()
        yield row(data, "worst log loss over the prior's", name, worst, {WEIGHTED: 1.02}.get(name))
    for name in ("NaiveBayes(numeric=Normal())", PLAIN):
        harmful = [
            log_loss(MODELS[name], X[[column]], y) > 1.05 * prior
            for (_, X, y), prior in zip(tables, losses[PRIOR], strict=True)
            for column in X.select_dtypes("number")
        ]
        measure = f"of {len(harmful)} numeric columns, those over 5% worse than the prior"
        yield row(data, measure, name, sum(harmful), {PLAIN: 0}.get(name))


def on_normal_classes(rng):
    def draw(n, d):
        y = np.arange(n) % 2
        return rng.normal(y[:, None] * 2 / np.sqrt(d), 1 + y[:, None] / 3, (n, d)), y

    def ratio(n, d):
        losses = np.zeros(2)
        for _ in range(10):
            (X, y), (Q, truth) = draw(n, d), draw(2000, d)
            for i, numeric in enumerate((None, npl.Normal())):
                logs = npl.NaiveBayes(numeric=numeric).fit(X, y).predict_log_proba(Q)
                losses[i] -= logs[np.arange(len(Q)), truth].mean()
        return losses[0] / losses[1]

    for data, widths in (("1 or 5 columns", (1, 5)), ("20 columns", (20,))):
        worst = max(ratio(n, d) for n in (30, 300, 3000) for d in widths)
        measure = "worst log loss over numeric=Normal()'s"
        yield row(f"normal classes, {data}", measure, PLAIN, worst, 1.1)


def on_noise(rng):
    for rows, share in ((1000, 0.02), (100, 0.5)):
        y, losses = np.arange(rows + 2000) % 100 < 100 * share, []
        for X in rng.lognormal(size=(5, len(y), 200)):
            logs = npl.WeightedNaiveBayes().fit(X[:rows], y[:rows]).predict_log_proba(X[rows:])
            losses.append(-np.where(y[rows:], logs[:, 1], logs[:, 0]).mean())
        data = f"200 columns of noise, {rows:,} rows, a class of {share:.0%}"
        ratio = np.mean(losses) / stats.entropy([share, 1 - share])
        yield row(data, "log loss over the prior's", WEIGHTED, ratio, 1.05)


def made_table(rng, rows, numbers, texts):
    """Correlated columns of numbers, every second one skewed, and columns of text."""
    y = rng.integers(2, size=rows)
    x = rng.normal(np.outer(y, np.linspace(0, 1, numbers))) + rng.normal(size=(rows, 1))
    x[:, 1::2] = np.exp(x[:, 1::2])
    words = np.array(["none", "rent", "own", "free", "other", "unknown"])
    text = {f"c{j}": words[rng.integers(5, size=rows) + y] for j in range(texts)}
    return pd.DataFrame(x).add_prefix("x").assign(**text), y


def their_naive_bayes(X, y):
    """Bin and count a table of numbers. With text, add normal densities to counts."""
    numbers, text = X.select_dtypes("number"), X.select_dtypes(exclude="number")
    if not text.shape[1]:
        bins = preprocessing.KBinsDiscretizer(encode="ordinal", quantile_method="linear")
        return make_pipeline(bins, naive_bayes.CategoricalNB()).fit(X, y).predict_proba(X)
    logs = naive_bayes.GaussianNB().fit(numbers, y).predict_joint_log_proba(numbers)
    encoder = preprocessing.OrdinalEncoder()
    counted = naive_bayes.CategoricalNB().fit(encoder.fit_transform(text), y)
    logs += counted.predict_joint_log_proba(encoder.transform(text)) - counted.class_log_prior_
    return special.softmax(logs, axis=1)


def our_naive_bayes(X, y):
    return npl.NaiveBayes().fit(X, y).predict_proba(X)


def speeds(rng):
    mixed = (10**6, 4, 4), (10**6, 9, 1), (10**5, 10, 10), (1000, 10, 10)
    for shape in (*mixed, (10**6, 10, 0), (10**5, 20, 0), (1000, 500, 0)):
        X, y = made_table(rng, *shape)
        data = "{:,} rows, {} numeric and {} text columns".format(*shape)
        seconds = partial(lambda X, y, job: best_time(job, X, y, budget=1)[0], X, y)
        ratio = seconds(their_naive_bayes) / seconds(our_naive_bayes)
        yield row(data, "speed of fit and predict over scikit-learn's naive Bayes", PLAIN, ratio, 2)
        ratio = seconds(clone(MODELS[LOGISTIC]).fit) / seconds(npl.WeightedNaiveBayes().fit)
        yield row(data, "speed of fit over logistic regression's", WEIGHTED, ratio, 2)


def compare():
    """Yield a row for each set of data, measure and model."""
    for name, entries in (("tables", real_tables.MAIN), ("further tables", real_tables.FURTHER)):
        tables = list(real_tables.load(entries))
        yield from on_real_tables(f"{len(tables)} {name}", tables)
    yield from on_normal_classes(np.random.default_rng(0))
    yield from on_noise(np.random.default_rng(0))
    yield from speeds(np.random.default_rng(0))
