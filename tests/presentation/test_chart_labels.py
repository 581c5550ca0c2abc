from evalhub.presentation.charts import IntervalChart, Series
from evalhub.presentation.lines import LineChart, Trace
from evalhub.presentation.scatter import Point, ScatterChart
from evalhub.presentation.tables import Cell


def figure(names, cells):
    return IntervalChart("BLEU by system", "BLEU", names, [Series("BLEU", cells)]).figure()


def test_long_names_keep_the_ends_that_tell_them_apart():
    names = [f"transformer_big_backtranslated_finetuned_lr0.0005_warmup4000_seed{seed}" for seed in (1, 2)]
    assert figure(names, [Cell(1.0), Cell(2.0)])["layout"]["yaxis"]["ticktext"] == [
        "transformer_big_backtranslat<br>…d_lr0.0005_warmup4000_seed1",
        "transformer_big_backtranslat<br>…d_lr0.0005_warmup4000_seed2",
    ]


def test_rounding_error_is_not_drawn_as_an_interval():
    (dots,) = figure(["perfect"], [Cell(100.00000000000001, low=100.0, high=100.00000000000003)])["data"]
    assert (dots["x"], dots["error_x"]["array"], dots["error_x"]["arrayminus"]) == ([100], [0], [0])


def test_a_long_legend_takes_no_room_from_the_lines():
    few, many = (LineChart("", "", "", [Trace("a", [])] * count).figure()["layout"]["height"] for count in (6, 33))
    assert many - few == 9 * 20


def test_names_of_close_points_take_other_sides_or_wait_for_the_pointer():
    points = [Point(0, 0, "far"), *(Point(1, 1, f"close {number}") for number in range(5))]
    (dots,) = ScatterChart("", "", "", {"": points}, has_labels=True).figure()["data"]
    shown = [side for name, side in zip(dots["text"], dots["textposition"], strict=True) if name.startswith("close")]
    assert dots["text"][0] == "far" and 2 <= len(set(shown)) == len(shown) < 5
