"""What nbval cannot see: that every cell ran, and that nothing is missing from the book."""

import re
from itertools import pairwise

import pytest
import yaml

from scripts.chapters import ROOT, notebooks, read, tags
from scripts.handouts import write_handouts

NOTEBOOKS = {path: read(path) for path in notebooks()}
CHAPTERS = [p for p in NOTEBOOKS if p.parent.name in ("bower_theios", "vandierendonck", "beyond")]
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(path):
    return [output for cell in NOTEBOOKS[path].cells for output in cell.get("outputs", [])]


def role(output):
    return output.get("metadata", {}).get("role")


def is_figure(output):
    return "image/png" in output.get("data", {})


def prose(path):
    return "\n".join(c.source for c in NOTEBOOKS[path].cells if c.cell_type == "markdown")


def labelled(part):
    """Each of a paper's labels, with the caption and the output that it belongs to."""
    found = {}
    for shown in (outputs(path) for path in CHAPTERS if path.parent.name == part):
        for i, output in enumerate(shown):
            text = output.data["text/markdown"] if role(output) == "caption" else ""
            if label := re.match(r"\*\*((Fig\.|Table) \d+)", text):
                found.setdefault(label[1], (text, shown[i - 1 if label[2] == "Fig." else i + 1]))
    return found


@pytest.mark.parametrize(
    ("part", "figures", "tables"), [("bower_theios", 21, 6), ("vandierendonck", 0, 3)]
)
def test_every_figure_and_table_of_the_papers_is_there(part, figures, tables):
    found = labelled(part)
    assert {k for k, (_, o) in found.items() if is_figure(o)} == {
        f"Fig. {n + 1}" for n in range(figures)
    }
    assert {k for k, (_, o) in found.items() if role(o) == "table"} == {
        f"Table {n + 1}" for n in range(tables)
    }


@pytest.mark.parametrize("number", sorted(set(range(1, 22)) - {1, 2, 8, 20}))
def test_data_figures_say_that_they_are_simulated(number):
    assert "simulated" in labelled("bower_theios")[f"Fig. {number}"][0].lower()


@every_notebook
def test_a_figure_with_simulated_marks_says_so_in_its_caption(path):
    for cell in NOTEBOOKS[path].cells:
        if re.search(r"plots\.(SIMULATED|BAND)", cell.source):
            captions = [after for shown, after in pairwise(cell.outputs) if is_figure(shown)]
            assert all("simulat" in c.data["text/markdown"].lower() for c in captions), cell.source


@pytest.mark.parametrize(("part", "equations"), [("bower_theios", 27), ("vandierendonck", 8)])
def test_every_equation_is_displayed(part, equations):
    text = "".join(p.read_text(encoding="utf-8") for p in CHAPTERS if p.parent.name == part)
    assert {int(n) for n in re.findall(r"\\tag\{(\d+)", text)} == set(range(1, equations + 1))


@every_notebook
def test_every_cell_was_executed_in_order_and_is_checked(path):
    code = [cell for cell in NOTEBOOKS[path].cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not re.search("nbval[-_]|raises-exception|skip-execution", path.read_text("utf-8"), re.I)
    assert [o for o in outputs(path) if o.output_type == "error" or o.get("name") == "stderr"] == []


@every_notebook
def test_every_figure_has_a_fingerprint_alt_text_and_a_caption(path):
    shown = outputs(path)
    for i in (i for i, output in enumerate(shown) if is_figure(output)):
        assert re.match(r"<(figure|slider) [0-9a-f]{12}", shown[i].data["text/plain"])
        assert len(shown[i].metadata["image/png"]["alt"].split()) >= 8
        assert role(shown[i + 1]) == "caption"


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_chapter_has_objectives_a_summary_and_solved_exercises(path):
    assert "**After this chapter you can**" in prose(path)
    assert "## Summary" in prose(path)
    exercises = []
    for cell in NOTEBOOKS[path].cells:
        if "### Exercise" in cell.source:
            exercises.append([])
        elif "solution" in tags(cell):
            exercises[-1].append(cell.cell_type)
    assert len(exercises) >= 3
    assert all("code" in solution for solution in exercises)


def test_every_notebook_is_in_the_table_of_contents():
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    listed = [toc["root"], *(c["file"] for part in toc["parts"] for c in part["chapters"])]
    assert set(NOTEBOOKS) <= {(ROOT / name).with_suffix(".ipynb") for name in listed}


def test_handouts_keep_everything_but_the_solutions(tmp_path):
    write_handouts(tmp_path)
    for path in CHAPTERS:
        handout = read(tmp_path / path.relative_to(ROOT / "book")).cells
        kept = [cell for cell in NOTEBOOKS[path].cells if "solution" not in tags(cell)]
        assert [cell for cell in handout if cell.source != "# Your answer"] == kept
        assert len(handout) - len(kept) == prose(path).count("### Exercise")
