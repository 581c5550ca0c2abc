from datetime import date
from itertools import combinations

import pytest

from evalhub.presentation import history, images, lines
from evalhub.presentation.bars import BarChart
from evalhub.presentation.charts import IntervalChart, Series, wrapped
from evalhub.presentation.curves import CurveChart, Line
from evalhub.presentation.radar import RadarChart
from evalhub.presentation.scatter import Point, ScatterChart
from evalhub.presentation.tables import Cell
from evalhub.presentation.timelines import Timeline


def figure(names, cells):
    return IntervalChart("BLEU by system", "BLEU", names, [Series("BLEU", cells)]).figure()


def systems(count, categories=3):
    return [Series(f"run-{at}", [Cell(100 * at + place) for place in range(categories)]) for at in range(count)]


LINES = {
    "radar": lambda count: RadarChart("", ["a", "b", "c"], systems(count)),
    "curves": lambda count: CurveChart("", "", "", [Line(each.name, [0], [0], [""]) for each in systems(count)]),
    "history": lambda count: history.HistoryChart(
        "", "", [(each.name, [history.Point(1, "", each.cells[0])]) for each in systems(count)]
    ),
}


def test_a_long_hint_keeps_the_end_that_tells_it_apart():
    assert wrapped("x" * 200 + "seed1").split("<br>") == ["x" * 36, "x" * 36, "…" + "x" * 30 + "seed1"]


def test_rounding_error_is_not_drawn_as_an_interval():
    (dots,) = figure(["perfect"], [Cell(100.00000000000001, low=100.0, high=100.00000000000003)])["data"]
    assert (dots["x"], dots["error_x"]["array"], dots["error_x"]["arrayminus"]) == ([100], [0], [0])


@pytest.mark.parametrize("chart", LINES.values(), ids=LINES)
def test_many_lines_start_with_eight_and_say_what_is_left_out(chart):
    drawn = chart(260).figure()
    assert [trace["visible"] for trace in drawn["data"]] == [True] * 8 + [False] * 32
    assert "first 40 of 260" in drawn["note"]
    assert not chart(30).figure()["note"]


@pytest.mark.parametrize(
    "chart",
    [
        *(chart(40) for chart in LINES.values()),
        lines.LineChart("", "", "", [lines.Trace(each.name, []) for each in systems(40)]),
        Timeline("", "", [date(2024, 5, 1)], systems(40, 1)),
    ],
)
def test_no_two_lines_look_alike_without_colour(chart):
    assert len({(trace["marker"]["symbol"], trace["line"]["dash"]) for trace in chart.figure()["data"]}) == 40


def test_no_two_parts_of_a_stack_look_alike_and_none_is_hidden():
    bars = BarChart("", "", ["a", "b", "c"], systems(12), stacked=True).figure()["data"]
    assert all(one["marker"] != other["marker"] for one, other in combinations(bars, 2))
    assert [bar["visible"] for bar in bars] == [True] * 12


@pytest.mark.parametrize("chart", [IntervalChart, BarChart])
def test_many_systems_get_a_row_each_in_place_of_a_legend(chart):
    drawn = chart("", "", ["exact", "relaxed"], systems(9, 2)).figure()
    assert drawn["layout"]["yaxis"]["ticktext"] == [f"run-{at}" for at in range(9)]
    assert [key["name"] for key in drawn["legend"]] == ["exact", "relaxed"]
    assert drawn["data"][1]["x"] == [1, 101, 201, 301, 401, 501, 601, 701, 801]


def test_rows_are_bounded_in_the_page_and_in_an_image():
    chart = IntervalChart("", "", [f"run-{at}" for at in range(260)], [Series("", [Cell(1.0)] * 260)])
    note = "Only the first 60 of 260 rows are in this chart."
    assert (len(chart.figure()["data"][0]["x"]), chart.figure()["note"]) == (60, note)
    image = images.draw(chart, "svg").decode()
    assert note in image and "run-59" in image and "run-60" not in image


def test_an_image_of_many_systems_has_a_panel_for_each_tag():
    image = images.draw(IntervalChart("", "", ["news", "talk"], systems(9, 2)), "svg").decode()
    assert image.count('id="axes_') == 2 and 'id="legend_' not in image and "run-8" in image


def scatter(names):
    return ScatterChart("", "", "", {"": [Point(at, at, name) for at, name in enumerate(names)]}, has_labels=True)


def test_points_have_their_names_or_else_numbers_that_the_legend_explains():
    assert scatter(["ours", "theirs"]).figure()["data"][0]["text"] == ["ours", "theirs"]
    drawn = scatter(["ours", "x" * 60]).figure()
    assert [trace["text"] for trace in drawn["data"]] == [["1"], ["2"]]
    assert [key["name"] for key in drawn["legend"]] == ["1. ours", "2. " + "x" * 60]


def test_a_scatter_plot_leaves_no_system_out():
    drawn = scatter([f"run-{at}" for at in range(260)]).figure()
    assert [len(trace["x"]) for trace in drawn["data"]] == [260] and "too many systems" in drawn["note"]
