"""Each mark goes into the right row of the gradebook, or into none."""

import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from lecturetools.grading.downloads import students_of
from lecturetools.grading.files import File, listed
from lecturetools.grading.master import Master
from lecturetools.grading.roster import Roster
from tests.homework.conftest import RIGHT, TINY, centre_that, grade, rows_of, save, text_of
from tests.homework.test_gradebook import described, students

CANVAS = (
    'Student,ID,SIS User ID,hw (8)\n    Points Possible,,,6.50\n"Doe, Jo",1,2301,\n"Núñez, Al",4711,2302,\n'
)
MOODLE = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n"
    "Participant 1,Jo Doe,,Submitted,Team B,,6.50\n"
    "Participant 2,Al Li,,Submitted,Team A,,6.50\n"
    "Participant 3,Bo O'Neil,,Submitted,Team A,,6.50\n"
)


def roster_of(tmp_path, text, column="hw", scale=False):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8")
    return Roster(tmp_path / "r.csv", column, scale)


def filled(roster, *places, total=5):
    """The first cell of each row that gets the mark, and the problems."""
    everyone = students_of([File(place, "absent") for place in places], roster.confirms)
    content, problems = roster.filled([(student, total) for student in everyone])
    changed = set(content.decode().splitlines()) - set(text_of(roster.path).splitlines())
    return sorted(line.split(",")[0].strip('"') for line in changed), problems


@pytest.mark.parametrize(
    "places",
    [
        ["张三_2301_20230001_hw2.ipynb", "李四_2301_20230002_hw2.ipynb", "王五_2302_20230003_hw2.ipynb"],
        ["cs_2025_0001_hw2.ipynb", "cs_2025_0002_hw2.ipynb"],
        ["hw_2025_01_ann.ipynb", "hw_2025_02_bo.pdf"],
        ["a_1_01_ann.ipynb", "a_1_02_bo.ipynb", "b_2_03_cy.ipynb", "b_2_04_di.ipynb"],
    ],
)
def test_files_are_not_merged_by_a_pattern_alone(places):
    everyone = students(*places)
    assert [x.name for x in everyone] == [Path(x).stem for x in places] and not any(x.notes for x in everyone)


def test_canvas_gradebook_confirms_what_the_names_only_suggest(tmp_path):
    files = [File(place, "absent") for place in ("doejo_1_50_a.ipynb", "doejo_1_51_b.ipynb")]
    assert [x.is_kept_apart for x in students_of(files)] == [True, True]
    assert [x.files for x in students_of(files, roster_of(tmp_path, CANVAS).confirms)] == [files]


def test_a_file_named_with_a_name_a_class_and_an_id_needs_both_name_and_id(tmp_path):
    roster = roster_of(tmp_path, "学号,姓名,班级,hw\n1,王五,9,\n20230001,张三,1,\n20230002,李四,1,\n")
    rows, problems = filled(roster, "张三_1_20230001_hw2.ipynb", "李四_1_20239999_hw2.ipynb")
    assert rows == ["20230001"] and problems == ["李四_1_20239999_hw2 matches no row of the roster."]


def test_a_sections_name_is_not_a_students(tmp_path):
    roster = roster_of(tmp_path, "id,name,section,hw\n7,Al,red,\n8,Bo,red,\n")
    assert filled(roster, "cy-red-7.ipynb")[0] == [] and filled(roster, "al-red-7.ipynb")[0] == ["7"]


def test_a_number_in_a_students_own_file_name_is_no_attempt():
    assert described("doejo_1_50_homework-2.ipynb")["doejo_1"][2] == 1


@pytest.mark.parametrize("later", ["hw.ipynb.json", "hw.IPYNB.txt", "hw-1.ipynb.json", "hw.ipynb-1.json"])
def test_a_later_upload_that_the_browser_renamed_is_not_passed_over(later):
    (student,) = students("doejo_1_50_hw.ipynb", f"doejo_1_51_{later}")
    assert student.files[0].name.endswith(later) and (student.attempts, student.review) == (2, [])


def test_a_later_upload_that_cannot_be_read_asks_for_review():
    doe, _ = students("doejo_1_50_hw.ipynb", "doejo_1_51_final.rar", "lial_2_52_hw.ipynb")
    assert "final.rar came later" in doe.review[0]


@pytest.mark.parametrize("place", ["team_1_4711_90_hw.ipynb", "teama_4711_90_hw.ipynb"])
def test_a_canvas_group_is_refused_by_name(tmp_path, place):
    rows, (problem,) = filled(roster_of(tmp_path, CANVAS), place)
    assert rows == [] and "group assignment" in problem


@pytest.mark.parametrize("name", ["núñezal", "nunezal", "nezal", "alnúñez"])
def test_canvas_spells_a_name_in_several_ways(tmp_path, name):
    assert filled(roster_of(tmp_path, CANVAS), f"{name}_4711_90_hw.ipynb") == (["Núñez"], [])


def test_anonymous_names_are_graded_but_fill_no_gradebook(tmp_path, sheet):
    everyone = students("anon_04711_90_hw.ipynb", "LATE_anon_aB3x9_91_hw.ipynb")
    assert [(x.name, x.late) for x in everyone] == [("anon_04711", False), ("anon_aB3x9", True)]
    with pytest.raises(ValueError, match="Canvas's anonymous names"):
        roster_of(tmp_path, CANVAS).prepare(sheet, everyone, False)


@pytest.mark.parametrize("heading", ["Group", "Gruppe"])
def test_a_moodle_groups_mark_goes_to_its_members(tmp_path, heading):
    roster = roster_of(tmp_path, MOODLE.replace("Group", heading), "Grade")
    assert filled(roster, "Team A_1_assignsubmission_file/hw.ipynb") == (
        ["Participant 2", "Participant 3"],
        [],
    )


def test_a_moodle_number_counts_only_with_its_name(tmp_path):
    roster = roster_of(tmp_path, MOODLE, "Grade")
    places = [f"{name}_assignsubmission_file/a.ipynb" for name in ("Team C_1", "Participant_2", "Bo ONeil_3")]
    rows, (problem,) = filled(roster, *places)
    assert rows == ["Participant 2", "Participant 3"] and "group assignment" in problem


def test_a_file_with_no_mark_yet_still_makes_its_row_ambiguous(tmp_path):
    roster = roster_of(tmp_path, "id,name,hw\n3,al,\n")
    content, problems = roster.filled(
        list(zip(students("3.ipynb", "al.ipynb"), [1, "needs review."], strict=True))
    )
    assert content == roster.path.read_bytes() and "ambiguous" in problems[-1]


WORTH_100 = [
    (CANVAS.replace("6.50", "100.00"), "hw"),
    (CANVAS.replace("Points Possible,,,6.50", "Puntos posibles,,,100"), "hw"),
    (MOODLE.replace("6.50", "100.00"), "Grade"),
    ("ID;Name;Bewertung;Bestwertung\nTeilnehmer/in1;Jo Doe;;100,00\n", "Bewertung"),
    ("Username\thw [Total Pts: 100 Score] |5\njo\t\n", "hw"),
]


@pytest.mark.parametrize(("text", "column"), WORTH_100)
def test_another_maximum_stops_the_command(tmp_path, sheet, text, column):
    with pytest.raises(ValueError, match=r"worth 100 points, and tiny is worth 6.5\..*--scale"):
        roster_of(tmp_path, text, column).prepare(sheet, [], False)


def test_scaling_and_totals_outside_the_range(tmp_path, sheet):
    roster = roster_of(tmp_path, WORTH_100[0][0], scale=True)
    assert "from 6.5 to 100" in roster.prepare(sheet, [], False)
    (student,) = students("doejo_1_50_hw.ipynb")
    assert b"2301,53.85\n" in roster.filled([(student, 3.5)])[0].replace(b"\r", b"")
    for total, said in ((-1, "below 0"), (7, "above the maximum of 100")):
        content, (problem,) = roster.filled([(student, total)])
        assert content == roster.path.read_bytes() and said in problem


def test_scaling_needs_both_maxima(tmp_path, sheet):
    with pytest.raises(ValueError, match="states no maximum"):
        roster_of(tmp_path, "id,hw\n1,\n", scale=True).prepare(sheet, [], False)
    unrated = replace(sheet, written={"written": sheet.written["written"] | {"points": None}})
    with pytest.raises(ValueError, match="gives its written question no worth"):
        roster_of(tmp_path, CANVAS, scale=True).prepare(unrated, [], True)


def test_names_from_chinese_windows(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("NAME.ipynb", "")
    path.write_bytes(path.read_bytes().replace(b"NAME", "赵六".encode("gbk")))
    with pytest.raises(ValueError, match="--zip-encoding.*gbk"):
        students_of(listed(path))
    assert students_of(listed(path, encoding="gbk"))[0].name == "赵六"
    with pytest.raises(ValueError, match="no text encoding named 'chinese windows'"):
        listed(path, encoding="chinese windows")


@pytest.mark.slow
def test_only_a_final_total_reaches_the_gradebook(tiny, tmp_path, capsys):
    forbidden = centre_that("from scipy import signal as s; return x - x.mean() if s else s.detrend(x)")
    for name, cells in {
        "ann": forbidden,
        "bo": forbidden,
        "cy": [*RIGHT, "md:Because."],
        "di": RIGHT,
    }.items():
        save(tmp_path / "class" / f"{name}.ipynb", cells)
    (tmp_path / "class" / "ed.pdf").write_bytes(b"%PDF")
    out, roster = tmp_path / "out", tmp_path / "r.csv"
    roster.write_text("student,hw\nann,\nbo,\ncy,\ndi,\ned,\n", encoding="utf-8")

    def column():
        assert grade(tiny, tmp_path / "class", "--out", out, "--roster", roster, "--column", "hw") == 0
        return [row["hw"] for row in rows_of(out / "roster.csv").values()]

    assert column() == ["", "", "", "3.5", ""]
    said = capsys.readouterr().out
    assert "Not in roster.csv: ann needs review." in said and "cy has a written answer that is not" in said
    with (out / "marks.csv").open("a", encoding="utf-8") as marks:
        marks.write("ann,review,OK,\nbo,centre,0,\ncy,written,2,\ned,review,,A comment settles nothing.\n")
    assert column() == ["3.5", "2.5", "5.5", "3.5", ""]
    with (out / "marks.csv").open("a", encoding="utf-8") as marks:
        marks.write("ed,review,ok,\n")
    assert column()[-1] == "0"
    assert not any("needs review" in text_of(path) for path in [*out.rglob("*.html"), out / "grades.csv"])


@pytest.mark.slow
def test_one_sheets_marks_never_join_anothers_totals(tiny, tmp_path, capsys):
    folder, out = save(tmp_path / "class" / "a.ipynb", RIGHT).parent, tmp_path / "out"
    assert grade(tiny, folder, "--out", out) == 0
    (out / "marks.csv").write_text("student,question,points\na,late,-1\n", encoding="utf-8")
    other = save(tmp_path / "other.ipynb", [cell.replace('"tiny"', '"other"') for cell in TINY])
    assert grade(other, folder, "--out", out) == 1
    assert grade(other, folder, "--out", tmp_path / "new", "--marks", out / "marks.csv") == 1
    error = capsys.readouterr().err
    assert "holds the results of tiny" in error and "holds the marks of tiny, not of other" in error


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grades.csv", "summary.html", "feedback/a.html"])
def test_grading_replaces_no_file_of_the_instructors(tiny, tmp_path, capsys, name):
    save(tmp_path / "class" / "a.ipynb", RIGHT)
    mine = save(tmp_path / "out" / name, ["mine"])
    assert grade(tiny, tmp_path / "class", "--out", tmp_path / "out") == 1
    assert "so it was not replaced" in capsys.readouterr().err and "mine" in text_of(mine)


@pytest.mark.slow
def test_a_released_master_and_its_marks_still_open(tmp_path, capsys):
    released = Path(__file__).parents[1] / "released" / "marks-1"
    assert Master(released / "master.ipynb").sheet().unrated == {"written"}
    marks = Path(shutil.copy(released / "marks.csv", tmp_path))
    for name in ("ann", "张 伟"):
        save(tmp_path / "class" / f"{name}.ipynb", RIGHT)
    command = [released / "master.ipynb", tmp_path / "class", "--out", tmp_path / "out", "--marks", marks]
    assert grade(*command) == 0
    assert [row["total"] for row in rows_of(tmp_path / "out" / "grades.csv").values()] == ["5", "3"]
    marks.write_bytes(marks.read_bytes().replace(b"2.5", b"25"))
    assert grade(*command) == 1 and "state its worth in the master" in capsys.readouterr().err
