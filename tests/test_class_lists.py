"""A class list is read for certain, or the command stops at the line that is in doubt."""

import unicodedata

import pytest

from nplearn.book.practice.students import read_class

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (4411),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Kim, Minsu",812,20230001,mkim,ML 01,9.00,90.00
"Lopez, Ana",977,20230002,alopez,ML 01,,
"Student, Test",1203,,5f1c0a,ML 01,,
"""
MOODLE = """"First name","Last name","ID number",Institution,"Email address","Course total (Real)"
Ana,Lopez,,,al,34.00
민수,김,,,mk,-
"""
PORTAL = """2027학년도 1학기 수강생 명단,,,,,
과목명,기계학습,담당교수,홍길동,분반,01
,,,,,
No,학과,학번,"성명
(한글)",성명(영문),비고
1,통계학과,2023-10001,김민수,KIM MINSU,"재수강,
휴학 예정"
2,수학과,2023-10002,김민수,KIM MINSU,
평균,,,,,81
"""


def read(tmp_path, saved, *chosen):
    (path := tmp_path / "names.csv").write_bytes(saved.encode() if type(saved) is str else saved)
    return read_class(path, *chosen)


def labels(*arguments):
    return [student.label for student in read(*arguments).students]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff김민수\r\n\r\n  Ann  Lee \r\nMax\r,,\n", ["김민수", "Ann Lee", "Max"]),
        (unicodedata.normalize("NFD", "이름\n김민수"), ["김민수"]),
        ('"Kim, Minsu"\n"Student, Test"', ["Kim, Minsu", "Student, Test"]),
        ("Class list\n\nNAME\nKim, Minsu\nAnn\n", ["Kim, Minsu", "Ann"]),
        ('Name\n"Kim, Minsu, Jr."\nLee, Ann, Jr.', ["Kim, Minsu, Jr.", "Lee, Ann, Jr."]),
        ("Students\nAnn\nBo", ["Ann", "Bo"]),
        ("학번\n007\n008", ["007", "008"]),
        ("Student's Name,Mark\nMinsu Kim,91\nAna Lopez,34", ["Minsu Kim", "Ana Lopez"]),
        ("No,Student,Quiz 1\n1,Ann,91", ["Ann"]),
        ("Student,Grade\nAnn,A", ["Ann"]),
        ("학번,한글성명,영문성명\n1,김민수,Kim", ["1 김민수"]),
        ("Students,,\nID,Name,Grade\n1,Ann,A", ["1 Ann"]),
        ("Students:,3\nID,Name,Grade\n1,Ann,A", ["1 Ann"]),
        ("sep=;\n명단;;\n학번;이름;성적\n007;김민수;F\n;;\n", ["007 김민수"]),
        ("학번,성명(한글)\n1,김민수", ["1 김민수"]),
        ("No,Student ID,Name (English)\n1,77,Ann", ["77 Ann"]),
        ("Student ID No.,Name\n77,Ann", ["77 Ann"]),
        ("Student #|Name|Advisor Name\n77|Ann|Bo", ["77 Ann"]),
        ("성,이름\n김,민수\n이,민수", ["김민수", "이민수"]),
        ("Surname,Name\nLee,Ann", ["Ann Lee"]),
        ("Forename,Surname\nAnn,Lee\nAnn,Kim", ["Ann Lee", "Ann Kim"]),
        ("No.\tFirst name\tSurname\tEmail\n1\tAnn\tLee\tal\n", ["Ann Lee"]),
        ("Name,Mark\nPoints Possible,10\nAnn,3\nClass average,3\nTotal,3", ["Ann"]),
        ("학번,이름,점수\n,만점,10\n1,김만점,3\n합계,,3", ["1 김만점"]),
        ("ID,Name,Mark\n1,Total,3\nID,Name,Mark\n2,Bo", ["1 Total", "2 Bo"]),
        ("이름,점수\n김민수,3\n총 1명,\n응시 인원,1\n최댓값,3", ["김민수"]),
        ("No,학번,성명\n1,77,김민수\n총 1명,,\n,합계,1명\n출력일: 2027-03-02,,", ["77 김민수"]),
        ("이름,성,ID 번호\n민수,김,77", ["77 김민수"]),
        ("ID,Name,Mark\n1,Max,3", ["1 Max"]),
        (
            'Name\nMax\n"Team 2"\n77 Ann\n김민수A\nKim, J.',
            ["Max", "Team 2", "77 Ann", "김민수A", "Kim, J."],
        ),
        (CANVAS, ["20230001 Kim, Minsu", "20230002 Lopez, Ana"]),
        (MOODLE, ["Ana Lopez", "김민수"]),
    ],
)
def test_lists_as_people_and_programs_save_them(tmp_path, text, expected):
    assert labels(tmp_path, text) == expected


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-8-sig", "utf-16"])
def test_a_korean_portal_in_each_encoding_with_a_report(tmp_path, encoding):
    students, report = read(tmp_path, PORTAL.encode(encoding))
    assert students == [("2023-10001", "김민수"), ("2023-10002", "김민수")]
    assert report[:2] == [
        'Columns used: "학번", "성명 (한글)"',
        'Columns left out: "No", "학과", "성명(영문)", "비고"',
    ]
    assert [line.split()[1] for line in report[2:]] == ["1", "2", "9"]


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("Kim, Minsu\nLopez, Ana\nStudent, Test\nSmith, John", 'line 1.*put the line "Name"'),
        ("김민수,학생\n이서연,학생\n박지훈,학생", "line 1.*--name-column"),
        ("1,김민수,학생\n2,이서연,학생", "line 1.*--name-column"),
        ("Pupil,Mark\nAnn,91", "line 1.*--name-column"),
        ("Student, Test\nKim, Minsu", "line 1.*more than a name"),
        ("김민수 91점", "line 1.*more than a name"),
        ("Name,Mark\nAnn,3\nTotal (1 student),3", "line 3.*not be a student"),
        ("Name:,Dr Kim\nName,Mark\nAnn,3", "line 2.*not be a student"),
        ("Name,Mark\nAnn,3\nMax,3", "line 3.*not be a student"),
        ("Name,Mark\nAnn,3\nSum,3", "line 3.*not be a student"),
        ("학번,성명\n1,김민수\n담당교수,홍길동", "line 3.*not be a student"),
        ("분반,학번,성명\n1분반,1,김민수\n1분반,2,", "line 3.*no name"),
        ("Pupil\nAnn", "line 1.*--name-column"),
        ("통계학과\n김민수", "line 1.*--name-column"),
        ("김민수 A+", "line 1.*more than a name"),
        ("성명\n김민수 91", "line 2.*do not match"),
        ("성명\n김민수 B0", "line 2.*do not match"),
        ("Name\nAnn Lee, F", "line 2.*do not match"),
        ("Name\nAnn <ann@example.org>", "line 2.*do not match"),
        ("Name,ID,Mark\nAnn,91", "line 2.*do not match"),
        ("Ann;A\nBo;F", "line 1.*more than a name"),
        ("Ann\nBo 91", "line 2.*more than a name"),
        ("Class list\nAnn", "line 1.*more than a name"),
        ("Ann\nTotal", "line 2.*more than a name"),
        ("Ann\nName\nZoe", "line 1.*above the headings"),
        ("1,Ann\nID,Name\n2,Bo", "line 1.*above the headings"),
        ("학번,응시자\n1,김민수", "line 1.*--name-column"),
        ("First name,Cognome\nAnn,Lee", "line 1.*whole name"),
        ("Name,Name\nAnn,Bo", "line 1.*above one column"),
        ("Name\nAnn,A", "line 2.*do not match"),
        ("Name\nAnn, 91", "line 2.*do not match"),
        ("Name\nAnn\tA", "line 2.*do not match"),
        ("Name,\nKim,Minsu", "line 2.*do not match"),
        ("ID,Name\n1,Lee, Ann", "line 2.*do not match"),
        ("ID,Name,Grade\nAnn,A", "line 2.*do not match"),
        ("ID,Name\n1,Ann\n2,", "line 3.*no name"),
        ("Name,Mark\nAnn,1\n91,Bo", "line 3.*no name"),
        ("ID,Name\n1,Ann\n,Bo", 'line 3.*no ID.*--name-column "Name"'),
        ("Ann\nBo\nann", "line 3.*Line 1 also"),
        ("ID,Name\n1,Ann\n1,Bo", "line 3.*Line 2 also"),
        ('Name,Note\nAnn,"late\nBo,\nCy,', "line 2.*quotation mark"),
        ('Name\n"Ann\nLee"', "line 2.*line break"),
        ("A" * 101, "line 1.*100 characters"),
        ("Name\n\n", "no names"),
        ("", "no names"),
        ("Name\nRenée Müller".encode("cp1252"), "CSV UTF-8"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08", "CSV UTF-8"),
    ],
)
def test_a_doubt_gets_its_line_and_its_cause(tmp_path, saved, words):
    with pytest.raises(ValueError, match=f"(?s){words}"):
        read(tmp_path, saved)


def test_chosen_columns_are_the_only_ones_used(tmp_path):
    text = "Quiz 1\nID;Code;Vorname;Nachname;Mark\n1;77;Ann;Lee;91"
    assert labels(tmp_path, text, ["vorname", "Nachname"], "Code") == ["77 Ann Lee"]
    assert labels(tmp_path, text, ["Nachname"]) == ["Lee"]
    assert labels(tmp_path, text, [], "Code") == ["77"]
    for absent in (["Nom"], None), (["Vorname"], "Nom"):
        with pytest.raises(ValueError, match='heading "Nom"'):
            read(tmp_path, text, *absent)
