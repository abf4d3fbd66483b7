"""The words of a class list that the command knows. A column with another heading is left out."""

import re

# Each is matched against a whole text, as `squeezed` gives it.
OF_A_STUDENT = "(?:students?|학생|수강생)?"
ROLES = {
    "full": f"{OF_A_STUDENT}(?:fullnames?|성명)|학생명|수강생명",
    "name": f"{OF_A_STUDENT}(?:names?|이름)|nameof(?:the)?students?",  # Given, beside a surname.
    "given": f"{OF_A_STUDENT}(?:first|given|fore)names?",
    "family": f"{OF_A_STUDENT}(?:last|family|sur)names?|성",
    "student": "students?|participants?|학생|수강생",  # It may also be a title, or a row's value.
    "number": "(?:students?|sisuser|matric(?:ulation)?)(?:id|no|number)+|id(?:no|number)|학번"
    "|학생(?:번호|id)|id번호",
    "id": "id",  # It may be the course system's own, so a student number comes first.
}
SPELLING = re.compile("english|korean|preferred|lastfirst|한글|국문|영문|한자")
SUMMARY = re.compile(
    "(?:class|overall|grand|max|min|반|전체|총|응시|수강)?(?:totals?|averages?|avg|mean|median|maximum|minimum"
    "|highest|lowest|points|possible|score|fullmarks|outof|stddev|standarddeviation"
    "|만점|배점|평균|[합소]?계|총계|총점|총원|최고점?|최저점?|표준편차|점수"
    r"|최[대댓소솟]값|중앙값|인원|\d+명)+"
)
SUMMARY_OR_NAME = re.compile("max|min|sum|count|sd|std|stdev|mode|high|low")
TEST_STUDENT = re.compile("studenttest|teststudent")  # Canvas adds one, with no student number.
# These are searched for. A title has one of these words, and a person's name has none.
TITLE = re.compile(
    r"\b(?:names?|students|class|course|roster|section|total|average|pupils?|learners?|candidates?)\b"
    r"|:|\d명|명단|명부|목록|출석부|과목|교수|학기|학과|학부|분반|이름|성명|수강[생자]|응시자",
    re.IGNORECASE,
)
# A mark, a grade, an address or another cell. A comma is part of a name only as in "Kim, Minsu".
AFTER_A_NAME = re.compile(r"[\t;|@]|,(?! [^\W\d])|\s\d|\b[A-D][-+0]$|, [A-F]$")
MORE_THAN_A_NAME = re.compile(rf"{AFTER_A_NAME.pattern}|\b\d|\(")


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold().replace("#", "no"))


def names_nobody(text: str) -> bool:
    """Tell a title, a heading or a gradebook's own word."""
    return bool(TITLE.search(text) or role(text) or SUMMARY.fullmatch(squeezed(text)))


def role(heading: str) -> str | None:
    """Say what a heading stands above. It may add a language, or a translation: "성명(한글)"."""
    parts = [SPELLING.sub("", squeezed(part)) for part in re.split(r"[()\[\]/]", heading)]
    found = [
        next((name for name, words in ROLES.items() if re.fullmatch(words, part)), None)
        for part in filter(None, parts)
    ]
    return found[0] if found and all(found) and not re.search(r"[\t;|]", heading) else None
