import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.text.formats.tmx import Memory, read_memory, read_pairs, write_memory
from tests.fixtures.files import as_bytes
from tests.fixtures.tmx import tmx, unit

DOCTYPE = '<!DOCTYPE tmx SYSTEM "tmx14.dtd">'
GREETING = unit(en="Greetings 😀", de="Grüße 😀")


def read(content, source_lang="en", lang="de"):
    return read_memory(InputFile.from_bytes("m.tmx", as_bytes(content)), source_lang, lang)


def as_json(memory):
    return {"pairs": [list(pair) for pair in memory.pairs], "skipped": memory.skipped}


def test_the_compliance_kit_gives_its_pairs(shared_data):
    folder = shared_data / "adaptation"
    cases = json.loads((folder / "expected.json").read_text())["tmx"]
    found = [
        as_json(read_memory(InputFile.from_path(folder / each["file"]), each["src"], each["tgt"])) for each in cases
    ]
    assert found and found == [{"pairs": each["pairs"], "skipped": each["skipped"]} for each in cases]


def test_the_shared_cases_give_their_pairs_or_an_error(shared_data):
    def outcome(case):
        try:
            return as_json(read(case["xml"], case["src"], case["tgt"]))
        except InputError:
            return "error"

    cases = json.loads((shared_data / "adaptation" / "cases.json").read_text())["tmx"]
    assert cases and [outcome(case) for case in cases] == [case["expected"] for case in cases]


@pytest.mark.parametrize("prolog", ["", '<?xml version="1.0"?>\r\n' + DOCTYPE])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "utf-16-le"),
        ("", "ascii"),
    ],
)
def test_every_encoding_gives_the_same_text(prolog, mark, encoding):
    content = (mark + tmx(GREETING, prolog=prolog)).encode(encoding, "xmlcharrefreplace")
    assert read(content).pairs == [("Greetings 😀", "Grüße 😀")]


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("<bpt i='1'>&lt;b></bpt>bold<ept i='1'>&lt;/b></ept>er", "bolder"),
        ("a <ph>x<sub>y<ph>z</ph>w</sub>v</ph> b<it pos='end'>i</it><ut>u</ut>", "a b"),
        ("<hi>a <g id='1'>b<ph>x</ph></g></hi> c<x/>", "a b c"),
        ("\n a<!-- no -->\t<![CDATA[<b> & ]]>c<note>no</note> ", "a <b> & c"),
    ],
)
def test_markup_is_dropped_and_text_is_kept(segment, text):
    assert read(tmx(unit(en=segment, de="x"))).pairs == [(text, "x")]


@pytest.mark.parametrize(
    ("encoding", "text"), [("Shift_JIS", "こんにちは"), ("GB2312", "你好"), ("EUC-KR", "안녕"), ("windows-1252", "5 €")]
)
def test_any_declared_encoding_is_read(encoding, text):
    content = tmx(unit(en="Hello", de=text), prolog=f'<?xml version="1.0" encoding="{encoding}"?>')
    assert read(content.encode(encoding)).pairs == [("Hello", text)]


@pytest.mark.parametrize(
    "code",
    [
        "<ph>&lt;br&gt;</ph>",
        "<ph>&lt;BR clear='all' /&gt;</ph>",
        "<ph x='1' type='lb'/>",
        "<ph type='x-tab'>{1}</ph>",
        "<x id='1' ctype='lb'/>",
        "<x id='1' equiv-text='&#10;'/>",
        "<br/>",
        "<ept i='1'>&lt;/b>&lt;/p></ept>",
        "<it pos='begin'>&lt;li class='a'></it>",
        "<ph>&lt;/w:t>&lt;w:tab/>&lt;w:t></ph>",
        "<ph>&lt;text:line-break/></ph>",
        r"<ut>{\tab }</ut>",
        r"<ph>\line </ph>",
        r"<ph>\r\n</ph>",
        "<ph>&#9;</ph>",
        "<ph>&amp;nbsp;</ph>",
        '<ph>&lt;mq:ch val="&#9;" /></ph>',
        '<ph>&lt;mq:rxt displaytext="&amp;lt;br&amp;gt;" val="&amp;lt;br&amp;gt;" /></ph>',
    ],
)
def test_a_break_or_tab_separates_words(code):
    assert read(tmx(unit(en=f"lid{code}and", de="x"))).pairs == [("lid and", "x")]


@pytest.mark.parametrize(
    "code",
    [
        "<bpt i='1' type='bold'>&lt;b></bpt>",
        "<bpt i='1' type='link'>&lt;link href='p'></bpt>",
        r"<ph>&lt;img src='C:\tab\new.png'></ph>",
        r"<ut>{\pard\tx720\b </ut>",
        "<ph>&lt;wbr></ph>",
        "<ph>&amp;shy;</ph>",
        "<ph>{1}</ph>",
        "<ph>&lt;a title='<sub>one<ph>&lt;br></ph>two</sub>'></ph>",
    ],
)
def test_formatting_inside_a_word_does_not_split_it(code):
    assert read(tmx(unit(en=f"un{code}do", de="x"))).pairs == [("undo", "x")]


@pytest.mark.parametrize(
    ("source_lang", "lang", "pairs"),
    [
        ("en", "de", [("gb", "plain")]),
        ("EN_us", "de-at", [("us", "at")]),
        ("en", "en-GB", [("us", "gb")]),
        ("de", "zh-Hant", [("plain", "tw")]),
        ("en", "de-CH", []),
        ("en", "d", []),
    ],
)
def test_the_exact_language_wins_and_a_region_is_never_swapped(source_lang, lang, pairs):
    content = tmx(unit(de_AT="at", en_GB="gb", En_US="us", de="plain", zh_Hans="cn", zh_Hant_TW="tw"))
    assert read(content, source_lang, lang).pairs == pairs


@pytest.mark.parametrize(
    ("srclang", "source_lang", "lang", "pair"),
    [
        ("EN", "", "", ("Yes", "Ja")),
        ("de-AT", "", "", ("Ja", "Yes")),
        ("en-US", "", "en", ("Ja", "Yes")),
        ("en", "de", "", ("Ja", "Yes")),
        ("*all*", "", "de", ("Yes", "Ja")),
    ],
)
def test_an_open_language_is_filled_in_where_there_is_no_doubt(srclang, source_lang, lang, pair):
    assert read(tmx(unit(de="Ja", en_US="Yes"), srclang=srclang), source_lang, lang).pairs == [pair]


@pytest.mark.parametrize("content", [tmx(GREETING, srclang="*all*"), tmx(unit(en="a", de="b", fr="c"))])
def test_a_doubtful_direction_is_asked_for(content):
    with pytest.raises(InputError, match=r"has the languages en, de.*--source-lang"):
        read(content, "", "")


def test_a_memory_without_the_pair_names_its_languages():
    with pytest.raises(InputError, match=r"no unit with text in both en and fr\. Its languages: en, de\."):
        read_pairs(InputFile.from_bytes("m.tmx", tmx(GREETING).encode()), "en", "fr", [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(tmx(GREETING, unit(en="a & b")), "line 3: is not well-formed", id="ampersand"),
        pytest.param(tmx(GREETING)[:-8], "line 3: is not well-formed", id="cut off"),
        pytest.param("", "line 1: is not well-formed", id="empty"),
        pytest.param("<xliff/>", "is not TMX", id="other XML"),
        pytest.param(tmx(prolog='<!DOCTYPE tmx [<!ENTITY a "b">]>'), "declares the entity 'a'", id="entity"),
        pytest.param(tmx(unit(en="a&nbsp;b"), prolog=DOCTYPE), "line 2: has the undefined entity", id="undefined"),
        pytest.param(tmx(prolog='<?xml version="1.0" encoding="none"?>'), "Unsupported encoding", id="encoding"),
        pytest.param(tmx(unit(en="a</seg><seg>b")), "more than one <seg>", id="two segments"),
        pytest.param(tmx(f"<tu>{GREETING}</tu>"), "inside another", id="nested unit"),
        pytest.param(tmx(unit(en="<hi>" * 300 + "</hi>" * 300)), "Excessive depth", id="deep"),
        pytest.param(tmx(unit(en="a" * 200_001)), "longer than 200,000", id="long"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_an_endless_comment_is_refused():
    with pytest.raises(InputError, match="larger than 8 MB"):
        read(tmx("<!--" + "a" * 10 * 2**20))


def test_nothing_outside_the_file_is_loaded(tmp_path):
    outside = tmp_path / "outside.dtd"
    outside.write_text('<!ENTITY word "outside">')
    used = unit(en="&word;", de="x")
    with pytest.raises(InputError, match="undefined entity"):
        read(tmx(used, prolog=f'<!DOCTYPE tmx SYSTEM "{outside.as_uri()}">'))
    with pytest.raises(InputError, match="declares the entity"):
        read(tmx(used, prolog=f'<!DOCTYPE tmx [<!ENTITY word SYSTEM "{outside.as_uri()}">]>'))
    outside.write_text("A parser that loaded this would fail.")
    assert read(tmx(GREETING, prolog=f'<!DOCTYPE tmx SYSTEM "{outside.as_uri()}">')).pairs


def test_a_file_of_many_chunks_loses_nothing():
    pairs = [(f"{'ü' * 5000} {number}", str(number)) for number in range(1000)]
    assert read(tmx(*(unit(en=source, de=target) for source, target in pairs))).pairs == pairs


_words = st.text(st.characters(exclude_categories=("Cs", "Cc", "Z", "Cn")) | st.sampled_from("<>&\"']"), min_size=1)


@given(st.lists(st.tuples(_words, _words), max_size=5))
def test_another_parser_reads_what_is_written(pairs):
    root = ElementTree.fromstring("".join(write_memory(Memory("en", "pt_BR", pairs))).encode())
    assert [tuple(seg.text for seg in each.iter("seg")) for each in root.find("body")] == pairs


def test_a_written_file_has_the_required_header_and_no_control_character():
    root = ElementTree.fromstring("".join(write_memory(Memory("pt_BR", "en", [("a\x01b", "c")]))).encode())
    required = {"creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"}
    header = root.find("header").attrib
    assert (root.get("version"), set(header), header["srclang"]) == ("1.4", required, "pt-BR")
    assert root.findtext(".//seg") == "a b"
