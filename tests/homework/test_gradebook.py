"""From a gradebook's download to the file that it imports."""

import io
import zipfile
from pathlib import Path

import pytest

from lecturetools.grading.downloads import students_of
from lecturetools.grading.files import File, listed
from lecturetools.grading.marks import Mark, is_filled, read_marks, total
from lecturetools.grading.output import page_names
from lecturetools.grading.roster import Roster
from tests.homework.conftest import RIGHT, centre_that, grade, rows_of, save

BB = "HW_2 softmax_{}_attempt_2025-03-0{}-23-59-01{}".format


def students(*places):
    return students_of([File(place, "absent") for place in places])


def described(*places):
    return {x.name: ([file.name for file in x.files], x.late, x.attempts) for x in students(*places)}


def test_canvas_names():
    places = ["doejo_LATE_12_900_hw-1.ipynb", "doejo_12_99_hw.ipynb", "doejo_12_901_notes.pdf"]
    assert described(*places, "o'neil-li_123_700_hw_2_final.ipynb", "wu_5_text.html") == {
        "doejo_12": (places[:1], True, 2),
        "o'neil-li_123": (["o'neil-li_123_700_hw_2_final.ipynb"], False, 1),
        "wu_5": (["wu_5_text.html"], False, 1),
    }


def test_names_that_only_look_like_canvas_stay_apart():
    assert list(described("hw_2025_1_ann.ipynb", "hw_2025_1_bo.ipynb")) == ["hw_2025_1_ann", "hw_2025_1_bo"]


def test_moodle_names():
    places = ["Jo Doe_7_assignsubmission_file_/mine.ipynb", "Jo Doe_7_assignsubmission_onlinetext_/t.html"]
    places += ["all/Jo Doe_71_assignsubmission_file/hw.ipynb", "张 伟_8_assignsubmission_file_hw_1_2_x.ipynb"]
    assert list(described(*places)) == ["Jo Doe_7", "Jo Doe_71", "张 伟_8"]
    assert described(*places)["Jo Doe_7"] == (["mine.ipynb"], False, 1)


def test_blackboard_attempts_and_receipts():
    places = [BB("j_doe", day, rest) for day in (1, 2) for rest in (".txt", "_hw.ipynb")]
    places += [BB("wu", 1, "_hw.ipynb"), BB("wu", 2, "_hw.pdf"), BB("li", 1, ".txt")]
    doe, wu, li = students(*places)
    assert (doe.name, doe.files[0].name, doe.attempts, doe.review) == ("j_doe", places[3], 2, [])
    assert wu.files[0].is_gradable and "earlier one" in wu.review[0] and "only a receipt" in li.review[0]


def test_a_receipt_settles_where_a_lone_username_starts(tmp_path):
    (tmp_path / BB("j_doe", 1, ".txt")).write_text("Name: Jo Doe (j_doe)\r\nAssignment: x", encoding="utf-8")
    assert students_of(listed(tmp_path))[0].name == "j_doe"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_zip_is_read_in_place_with_the_zips_inside_it(tmp_path):
    inner = zipped({"work/hw.ipynb": b"inner", "work/data.txt": b"", "__MACOSX/._hw.ipynb": b""})
    (tmp_path / "all.zip").write_bytes(zipped({"doe_1_20_work.zip": inner, "../up.ipynb": b"up"}))
    found = {}
    for student in students_of(listed(tmp_path / "all.zip")):
        with student.files[0].open() as stream:
            found[student.name] = stream.read()
    assert found == {"doe_1": b"inner", "up": b"up"} and len(list(tmp_path.iterdir())) == 1


def test_page_names_are_safe_on_windows():
    names = page_names(
        ["con", "AUX.ipynb", "a/nul/b", "a:b?", "a*b?", "Ann", "ann", "../x", "é" * 200, "conrad"]
    )
    names = {student: name.removeprefix("feedback/") for student, name in names.items()}
    assert list(names.values())[:4] == ["_con.html", "_AUX.ipynb.html", "a/_nul/b.html", "a_b_.html"]
    assert len({name.casefold() for name in names.values()}) == 10 and names["conrad"] == "conrad.html"
    assert all(".." not in name and len(name.encode()) < 130 for name in names.values())


CANVAS = (
    "Student,ID,SIS User ID,hw2 (88),Other (9)\r\n    Points Possible,,,12.00,5.00\r\n"
    '"Doe, Jo",12,123,{},007\r\n"Li, Al",123,0012,{},12\r\n"Absent, X",1,12,,\r\n'
)
MOODLE = (
    '\ufeffID;"Vollständiger Name";Bewertung;Bestwertung;Kommentar\n'
    '"Teilnehmer/in7";"Jo Doe";{};12,00;"a\n;b"\n'
    '"Teilnehmer/in71";"Jo Doe";{};12,00;\n"Teilnehmer/in17";X;;12,00;'
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"Username"\t"hw2 [Total Pts: 12 Score] |5"\n"wu"\t"jo"\t"{}"\n"jo"\t"Wu"\t"{}"\n'
)
PLAIN = "Class list\n\nname,number,points,hw2\nJo,7,8{}\nAl,8,7,{}\nX,78,,\n"


@pytest.mark.parametrize(
    ("text", "encoding", "column", "places", "values"),
    [
        (CANVAS, "utf-8", "hw2", ["doe_12_5_a.ipynb", "li_123_6_a.ipynb"], ["2.5", "0"]),
        (
            MOODLE,
            "utf-8",
            "bewertung",
            [f"Jo Doe_{n}_assignsubmission_file/a" for n in (7, 71)],
            ["2,5", "0"],
        ),
        (BLACKBOARD, "utf-16-le", "hw2", [BB(user, 1, "_a.ipynb") for user in ("jo", "wu")], ["2.5", "0"]),
        (PLAIN, "utf-8", "hw2", ["7.ipynb", "8/hw.ipynb"], [",2.5", "0"]),
    ],
)
def test_a_roster_comes_back_the_same_but_for_its_column(tmp_path, text, encoding, column, places, values):
    (tmp_path / "r.csv").write_bytes(text.format("", "").encode(encoding))
    totals = list(zip(students(*places), [2.5, 0], strict=True))
    assert Roster(tmp_path / "r.csv", column).filled(totals) == (text.format(*values).encode(encoding), [])


def test_nothing_in_a_roster_is_guessed(tmp_path):
    text = "id,name,hw\n1,jo,\n2,jo,\n3,al,\n04,bo,\n5,cy,\n"
    (tmp_path / "r.csv").write_text(text, encoding="utf-8", newline="")
    everyone = students(*(f"{name}.ipynb" for name in ["jo", "3", "al", "bo/4", "bo/cy"]))
    content, problems = Roster(tmp_path / "r.csv", "hw").filled(
        [(x, "has nothing to grade." if x.name == "cy" else 1) for x in everyone]
    )
    assert content.decode() == text
    assert [line[:14] for line in problems] == [
        "jo is ambiguou",
        "4 matches no r",
        "cy has nothing",
        "3 and al are a",
    ]


@pytest.mark.parametrize(
    ("content", "column", "said"),
    [
        (b"id,hw1\n", "hw", "lacks a column 'hw'. Its columns are: id, hw1."),
        (b"id,hw (1),hw (2)\n", "hw", "could be"),
        (b"id,hw\n", "ID", "who each student is"),
        (b"id,hw\n\xe9,", "hw", "CSV UTF-8"),
        (b"PK\x03\x04", "hw", "workbook"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(tmp_path, content, column, said):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(ValueError, match=said):
        Roster(tmp_path / "r.csv", column)


def marks_from(text, sheet, tmp_path):
    (tmp_path / "m.csv").write_text(text, encoding="utf-8")
    return read_marks(tmp_path / "m.csv", sheet, ["ann", "007", "=x"])


def test_marks_as_a_spreadsheet_saves_them(sheet, tmp_path):
    text = "\ufeffMarks;;;\nQuestion;Student;Points;Comment\n;;;\n"
    text += 'Written;Ann ;１,５;"a;\nb"\nlate;\'=x;−1\nwritten;gone;;'
    expected = {"ann": [Mark("written", 1.5, "a;\nb")], "=x": [Mark("late", -1, "")]}
    assert marks_from(text, sheet, tmp_path) == expected and is_filled(tmp_path / "m.csv")


def test_a_coded_mark_replaces_and_any_other_adds():
    marks = [
        Mark("a", 0.5, ""),
        Mark("b", None, "Neat."),
        Mark("written", 3, ""),
        *[Mark("late", -1, "")] * 2,
    ]
    assert total({"a": 1, "b": 2}, marks) == 3.5


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("anne,written,1,", "no student 'anne'.*'ann'"),
        ("7,written,1,", "Did you mean '007'"),
        (
            "ann,essay,1,",
            "no question 'essay'. Use one of: centre, spread, written, adjustment, late, review",
        ),
        ("ann,centre,nan,", "not a number"),
        ("ann,centre,2,", "is worth 1"),
        ("ann,centre,-1,", "under adjustment"),
        ("007,written,25,", "is worth 3, so it cannot get 25"),
        ("ann,late,2,", "Write a penalty as -2"),
        ("ann,adjustment,-25,", "the whole sheet is worth 6.5"),
        ("ann,review,3,", "takes the word ok"),
        ("ann,centre,0,5,Close", "too many cells"),
        ("ann,written,2,", "already has a mark for written, on line 2"),
    ],
)
def test_a_faulty_mark_names_its_line(sheet, tmp_path, row, said):
    with pytest.raises(ValueError, match=f"m.csv, line 5: .*{said}"):
        marks_from(f'student,question,points,comment\nann,written,1,"two\nlines"\n\n{row}\n', sheet, tmp_path)


@pytest.mark.slow
def test_grade_mark_and_regrade(tiny, tmp_path, capsys):
    right, wrong = (save(tmp_path / "x", cells).read_bytes() for cells in (RIGHT, centre_that("return x")))
    files = {"doe_12_5_hw.ipynb": right, "doe_LATE_12_6_hw-1.ipynb": wrong, "li_123_7_hw.ipynb": right}
    download, roster, out = tmp_path / "submissions.zip", tmp_path / "r.csv", tmp_path / "out"
    download.write_bytes(zipped(files | {"wu_99_8_a.ipynb": wrong, "wu_99_9_b.ipynb": right}))
    export = CANVAS.replace("12.00", "6.50") + '"Wu, Bo",99,,,\r\n'
    roster.write_bytes(export.format("", "").encode())
    command = [tiny, download, "--out", out, "--roster", roster, "--column", "hw2"]
    assert grade(*command) == 0 and "Not in roster.csv: wu_99 needs review." in capsys.readouterr().out
    rows = rows_of(out / "grades.csv")
    assert list(rows["doe_12"].values())[-4:] == ["2.5", "late", "2", "doe_LATE_12_6_hw-1.ipynb"]
    assert rows["wu_99"]["score"] == "3.5" and "several notebooks" in rows["wu_99"]["status"]
    assert list(rows_of(out / "marks.csv")) == list(rows) and not is_filled(out / "marks.csv")

    filled = (
        out / "marks.csv"
    ).read_bytes() + b"doe_12,written,2,<Good>\ndoe_12,centre,0.5,\ndoe_12,late,-1,"
    (out / "marks.csv").write_bytes(filled)
    (out / "feedback" / "mine.html").write_bytes(b"not the grader's")
    download.write_bytes(zipped(files))
    assert grade(*command) == 0  # without --marks
    assert (out / "marks.csv").read_bytes() == filled
    assert [rows_of(out / "grades.csv")["doe_12"][column] for column in ("score", "total")] == ["2.5", "4"]
    assert (out / "roster.csv").read_bytes() == export.format("4", "3.5").encode()
    assert {path.stem for path in (out / "feedback").iterdir()} == {"doe_12", "li_123", "mine"}
    page = (out / "feedback" / "doe_12.html").read_text(encoding="utf-8")
    expected = ["Total: 4 of 6.5", "&lt;Good&gt;", "answer: 2 of 3", "late work: -1", "It was late"]
    assert all(text in page for text in expected)
    assert "centre: marked by your instructor, 0.5 of 1" in page and "failed, 0 of 1" not in page


@pytest.mark.slow
def test_marks_kept_elsewhere_survive_and_an_open_spreadsheet_loses_nothing(
    tiny, tmp_path, capsys, monkeypatch
):
    save(tmp_path / "a.ipynb", RIGHT)
    marks, out = tmp_path / "out" / "mine.csv", tmp_path / "out"
    out.mkdir()
    marks.write_text("student,question,points,comment\na,written,1,", encoding="utf-8")
    assert grade(tiny, tmp_path, "--out", out, "--marks", marks) == 0
    marks.write_text("student,question,points,comment\na,written,2,", encoding="utf-8")
    replace = Path.replace

    def as_on_windows(source, target):
        if target.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert grade(tiny, tmp_path, "--out", out) == 1
    error = capsys.readouterr().err
    assert "open in Excel" in error and "grades-new.csv" in error and error.count("\n") == 1
    assert [rows_of(out / name)["a"]["total"] for name in ("grades.csv", "grades-new.csv")] == ["4.5", "5.5"]
    assert "Total: 5.5" in (out / "feedback" / "a.html").read_text(encoding="utf-8")
