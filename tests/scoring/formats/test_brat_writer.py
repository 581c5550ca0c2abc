"""The expected lines follow https://brat.nlplab.org/standoff.html and brat's page on configuration."""

from scoring.formats import brat


def test_each_type_of_line_is_numbered_apart_and_stays_on_one_line():
    file = brat.AnnotationFile()

    ann = file.add_span("Person", [(0, 3)], "Ann")
    verb = file.add_span("Action", [(4, 10), (21, 24)], "turned off")
    event = file.add_event("Action", verb, {"Agent": ann})
    file.add_attribute("Negated", event)
    file.add_attribute("Certainty", event, "High")
    file.add_note(brat.COMMENT, ann, "two\nlines\tand a tab")

    assert file.lines == [
        "T1\tPerson 0 3\tAnn\n",
        "T2\tAction 4 10;21 24\tturned off\n",
        "E1\tAction:T2 Agent:T1\n",
        "A1\tNegated E1\n",
        "A2\tCertainty E1 High\n",
        "#1\tAnnotatorNotes T1\ttwo lines and a tab\n",
    ]


def test_the_configuration_has_all_four_sections():
    text = brat.configuration(
        entities=["Person"],
        events={"Action": {"Agent?": "Person"}},
        attributes=[("Negated", []), ("Certainty", ["High", "Low"])],
        target="<ANY>",
    )

    assert text.split("\n\n") == [
        "[entities]\nPerson",
        "[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
        "[events]\nAction\tAgent?:Person",
        "[attributes]\nNegated\tArg:<ANY>\nCertainty\tArg:<ANY>, Value:High|Low\n",
    ]
