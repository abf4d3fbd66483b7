"""Search takes a student from a term of the course notes to the section that teaches it."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import parsed

CHAPTERS = Path(__file__).parents[1] / "chapters"
# The notes' headings and terms as they spell them, under the section that teaches them: the end of
# its page's name and its heading's anchor. Neither has a number, so renumbering changes nothing.
NOTES = {
    "introduction#three-ways-to-estimate-a-density": """Nonparametric Methods; Parametric Methods;
        semi-Parametric Methods; memory-based learning; instance-based learning; Local model""",
    "introduction#density-is-not-probability": """Probabilty density; density estimation; 확률밀도;
        확률 분포; Probability density function; PDF; density curve; 샘플; data point;
        sample size""",
    "histogram#from-counts-to-a-density": """Histogram; bin; bin size; binSize; origin; 시작점;
        구간; density historgram""",
    "histogram#three-defects": "계단식; 계단식 개형; 연속; 문제점; Train Data",
    "naive-estimator#centre-the-bin-on-the-query": "Naive estimator",
    "parzen-windows#from-the-box-to-the-gaussian-kernel": """Parzen; Parzen windows;
        Kernel estimator; Kernel function; Kernel 함수; Guassian; Guassian Kernel; Expectation""",
    "parzen-windows#a-mixture-of-n-gaussians": "K-means Clustering; Variance; Prior",
    "multivariate#a-kernel-in-d-dimensions": """Multivariate Distribution Kernel Density Estimator;
        multivariate; Indentity Matrix; 평균 벡터; 차원; Guassian Kernel function""",
    "multivariate#the-mahalanobis-distance": """Covariance Matrix; Sample Covariance Matrix;
        Mahalonobis; Mahalonobis Distance""",
    "nearest-neighbours#fix-the-count-and-measure-the-width": """K-Nearest Neighbor Estimator;
        KNeighbor; nearest neighbor; k-th nearest neighbor; 이웃""",
    "nearest-neighbours#smoothing-with-a-kernel": "Smoothing k-nn estimator",
    "nearest-neighbours#more-dimensions": """Multivariate Distribution K-nearest Neighbor estimator;
        hypersphere; Volume""",
    "fitting-pdfs#four-families": """normal distribution; Gaussian Distribution; 정규분포;
        student-t distribution; student-t; gamma function; location parameter; scale parameter;
        degree of freedom; exponential; exponential distribution; lambda; Mixture of n Gaussians;
        parameters; 표준편차""",
    "fitting-pdfs#fit-the-parameters": "fitting; 평균; 평균값; guided search techniques",
    "fitting-pdfs#tails-and-outliers": """light tails; fat tails; fat-tail distribution; outlier;
        unimodal; single peak; noisy datasets""",
    "fitting-pdfs#the-kolmogorov-smirnov-test": "Kolmogorov-Smirnov test",
    "naive-bayes": "descritive feature; continuous target feature; Fraudulent",
    "naive-bayes#the-naive-bayes-assumption": "naive bayes; Prior; Probability Based Learning",
    "naive-bayes#counting-and-laplace-smoothing": """Laplace smoothed probabilities;
        Laplace smooth""",
    "naive-bayes#a-density-for-each-class": "Continuous Features; Account Balance; 759.07",
    "naive-bayes#binning": """Binning; equal-frequency binning; equal-width binning; Bin Threshold;
        Loan Amount""",
    "fraud-example#the-counted-factors": "0.2222; 0.2692",
    "fraud-example#the-first-prediction": "0.000001386; 0.00000329",
    "fraud-example#the-second-prediction": "0.0000004621; 0.0000006327",
}
# Types each query, waits for its results, and returns the first three links.
FIRST_THREE = """async (box, queries) => {
    const found = [], status = document.getElementById("search-status");
    const pause = () => new Promise((done) => setTimeout(done, 5));
    for (box.value of queries) {
        box.form.requestSubmit();
        for (let tries = 0; !status.textContent.includes(`“${box.value}”`); tries++) {
            if (tries > 6000) throw new Error(`No answer for ${box.value}`);
            await pause();
        }
        const links = [...document.querySelectorAll("#search-results > li > a")];
        found.push(links.slice(0, 3).map((link) => link.href));
    }
    return found;
}"""


def search(page, query):
    box = page.locator(".book-search input")
    box.fill(query)
    box.press("Enter")
    expect(page.locator("#search-status")).to_contain_text(f"“{query}”")
    return page.locator("#search-results > li")


@pytest.fixture
def page(visit):
    return visit("search.html")


def missed_terms(box):
    missed = {}
    for section, listed in NOTES.items():
        terms = [term.strip() for term in listed.split(";")]
        for term, links in zip(terms, box.evaluate(FIRST_THREE, terms), strict=True):
            found = [re.sub(r".*/chapters/\w+-|\.html[^#]*", "", link) for link in links]
            if section not in found:
                missed[term, section] = found
    return missed


def test_each_term_of_the_notes_finds_its_section_among_the_first_three(page):
    assert missed_terms(page.locator(".book-search input")) == {}


@pytest.mark.parametrize("chapter", sorted(path.stem for path in CHAPTERS.glob("0*.ipynb")))
def test_the_glossary_has_each_key_term_in_the_chapters_korean(site, chapter):
    def read(name):
        return parsed(site / "chapters" / f"{name}.html")

    entries = [term.text.split(" · ") for term in read("c-glossary").select("article dt")]
    korean = {name for _, names in entries for name in names.split(", ")}
    cells = read(chapter).select("#recap td:nth-child(2)")
    assert cells
    assert {name for cell in cells for name in cell.text.strip().split(", ")} - korean == set()


def test_excerpts_are_prose(page):
    queries = ["bandwidth", "answer", "hint", "the sum of", "frac", "density", "slider", "still"]
    text = " ".join(item for query in queries for item in search(page, query).all_inner_texts())
    assert (
        re.findall(r"\\[a-z(\[]|\$|Show the code|not loaded|Your answer|Exercise \d+\.\d+:", text)
        == []
    )


def test_a_hint_is_not_given_away(page, site):
    chapter = parsed(next(site.glob("chapters/01-*.html")))
    phrases = [re.search(r"([a-z]+ ){4}", hint.text) for hint in chapter.select(".answer-hint")]
    phrase = next(filter(None, phrases))[0].strip()
    expect(search(page, f'"{phrase}"')).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "highlight"),
    [
        ("Laplace smoothed probabilities", "Laplace smooth"),
        ("Mahalonobis", "Mahalanobis"),
        ("대역폭", "bandwidth|대역폭"),
        ("759.07", r"759\.07"),
        ("predict_log_proba", "predict_log_proba"),
        ("exercise 1.2", r"Exercise 1\.2:"),
    ],
)
def test_a_result_opens_with_the_term_highlighted_in_view(page, query, highlight):
    search(page, query).first.locator("> a").click()
    mark = page.locator(".found").first
    expect(mark).to_have_text(re.compile(highlight, re.I))
    page.wait_for_load_state()
    page.evaluate("window.MathJax?.startup.promise")
    expect(mark).to_be_in_viewport()


def test_the_search_button_leads_to_the_results(visit):
    page = visit("chapters/h-bibliography.html")
    page.locator(".search-button__button:visible").first.click()
    page.locator("dialog[open] input[type=search]").fill("kernel")
    page.keyboard.press("Enter")
    results = page.locator("#search-results > li")
    expect(results.first.locator("mark")).to_contain_text("커널")
    count = results.count()
    page.get_by_role("button", name="More results").click()
    expect(results.nth(count)).to_be_visible()


def test_the_glossarys_hidden_names_and_words_with_a_particle_are_found(page):
    def first_three(*queries):
        found = page.locator(".book-search input").evaluate(FIRST_THREE, queries)
        return [[re.sub(r"\?[^#]*", "", link) for link in links] for links in found]

    hidden = ["계산량", "반지름", "비선형", "유연성", "전역", "민감", "분모", "uneven distribution"]
    assert all(first_three(*hidden, "파젠 윈도우", "가우스"))
    assert "search:" not in search(page, "계산량").first.inner_text()
    assert first_three(
        "표준편차를", "대역폭에서는", "밀도가", "정확도는", "파젠 창의"
    ) == first_three("표준편차", "대역폭", "밀도", "정확도", "파젠 창")


@pytest.mark.parametrize("query", ["Parzen", "확률", "classifier", "the sum"])
def test_the_core_comes_first(page, query):
    expect(search(page, query).first.locator("small")).to_have_text(re.compile(r"^[^89]|^$"))
    expect(page.locator("#search-results > li").first.locator(".mark-label")).to_have_count(0)


def test_a_word_that_is_not_there_finds_nothing_but_another_ending_does(page):
    for query in ["zzzzq", "xylophone", "kernel qqqq", "큐큐큐"]:
        expect(search(page, query)).to_have_count(0)
    for query in ["erupting", "Härdle", "hardle"]:
        expect(search(page, query).first).to_be_visible()


def test_the_glossary_link_opens_the_entry(page):
    search(page, "표준편차").first.get_by_role("link", name="Glossary").click()
    expect(page.locator("dt:target")).to_contain_text("standard deviation")
    expect(page.locator("dt:target")).to_be_in_viewport()


@pytest.mark.parametrize("searched_before", [False, True])
def test_a_dropped_connection_is_told_and_search_recovers(browser, site_url, searched_before):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site_url}search.html")
        if searched_before:
            search(page, "zzzzq")
        context.route("**/pagefind/**", lambda route: route.abort())
        search(page, "erupting")
        expect(page.locator("#search-status")).to_contain_text("Check your connection")
        context.unroute_all()
        expect(search(page, "erupting").first).to_be_visible()


def test_a_server_that_calls_scripts_plain_text_is_named_as_the_cause(browser, site_url):
    with browser.new_page() as page:
        page.route("**/pagefind.js*", lambda route: route.fulfill(content_type="text/plain"))
        page.goto(f"{site_url}search.html")
        search(page, "erupting")
        expect(page.locator("#search-status")).to_contain_text("does not send scripts")


def test_a_query_stays_text(page):
    search(page, "<b>zzz</b> (")
    expect(page.locator("#search-status b")).to_have_count(0)


def test_from_disk_the_terms_are_found_and_the_limit_is_told(browser, site):
    with browser.new_page() as page:
        page.goto((site / "search.html").as_uri())
        expect(search(page, "표준편차").first).to_contain_text("standard deviation")
        expect(page.locator("#search-status")).to_contain_text("make serve")
