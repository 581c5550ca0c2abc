from evalhub.presentation.latex import to_latex
from evalhub.presentation.tables import Cell, Column, Table

COLUMNS = [Column("system", "System"), Column("bleu", "BLEU", has_interval=True)]


def test_a_tie_with_the_best_is_marked_and_explained():
    latex = to_latex(Table(COLUMNS, [["a", Cell(30.004, best=True)], ["b", Cell(30, 29, 31, tied_with_best=True)]]))

    assert r"b & $\approx$\,30.00 {\scriptsize [29.00, 31.00]} \\" in latex
    assert r"% $\approx$ marks a score that is tied with the best" in latex


def test_a_score_on_part_of_the_examples_says_on_how_many():
    assert r"a & 30.00 {\scriptsize $n=12$} \\" in to_latex(Table(COLUMNS, [["a", Cell(30, covered=12)]]))


def test_marks_that_a_table_lacks_are_not_explained():
    assert to_latex(Table(COLUMNS, [["a", Cell(30)]])).count("\n%") == 0


def test_brackets_are_explained_only_in_a_table_that_has_them():
    assert "Brackets" in to_latex(Table(COLUMNS, [["a", Cell(30, 29, 31)]]))
    assert "Brackets" not in to_latex(Table(COLUMNS, [["a", Cell(30)]]))


def test_a_heading_may_have_several_lines():
    latex = to_latex(Table([Column("r", "r_s\n[of systems]")], [[Cell(1)]]))
    assert r"\shortstack[r]{r\_s \\ {[}of systems{]}} \\" in latex
