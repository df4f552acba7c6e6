import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ogt import Refused, dumps, edits, load, loads
from engine.ogt.spelling import quote, spell_number

HEADER = "type thing\nversion 1\n---\n"

fragments = st.sampled_from(
    ["a", "tree", "{", "}", "1.50", "-", '"x y"', '"', "\\", "#", " ", "\t", "\n", "\r\n", "\r", "é", "---"]
)
bodies = st.lists(fragments | st.text(max_size=3), max_size=60).map("".join)


def faults(text):
    return [(problem.line, problem.column, problem.code) for problem in loads(text).problems]


@settings(max_examples=300)
@given(st.sampled_from(["", "\ufeff"]), st.sampled_from(["", HEADER, HEADER.replace("\n", "\r\n")]), bodies)
def test_any_text_round_trips_and_its_tokens_are_where_they_claim(bom, header, body):
    text = bom + header + body
    document = loads(text)
    assert dumps(document) == text
    assert "".join(document.lines) == text.removeprefix("\ufeff")
    for line in range(1, len(document.lines) + 1):
        for token in document.tokens(line):
            assert text.startswith(token.spelling, document.offset(line, token.column))


def test_every_real_file_round_trips_and_only_the_invalid_one_has_a_problem(corpus):
    faulty = {}
    for path in corpus.rglob("*.ogt"):
        document = load(path)
        assert dumps(document).encode() == path.read_bytes()
        if document.problems:
            faulty[path.name] = [problem.line for problem in document.problems]
    assert faulty == {"api-angle-type.ogt": [28]}


@pytest.mark.parametrize(
    "line",
    [
        *["a 1#note", 'a "x"#note', "a {}", 'a "x""y"', "path a/b", "name é", "a List<u32>", "profile 3d"],
        *[f"a {number}" for number in ["+1", ".5", "-.5", "1.", "1e", "-", "0x10", "1_000", "1,5", "1e999"]],
        *[f'a "{escape}"' for escape in [r"\0", r"\x41", r"\u0041", r"\u{}", r"\u{d800}", r"\u{110000}"]],
        *['a "open', "3 a", '"a" b', "true", "}", "a { b", "a }", "---", "a\xa0b", "a\rb"],
    ],
)
def test_a_faulty_line_is_one_error_with_a_fix_and_the_rest_loads(line):
    document = loads(f"{HEADER}before 1\n{line}\nafter 2\n")
    assert [(problem.line, problem.severity, bool(problem.fix)) for problem in document.problems] == [
        (5, "error", True)
    ]
    assert [entry.key for entry in document.root.children] == ["before", "after"]


def test_a_comparison_sign_is_mended_into_its_word():
    document = loads(f"\ufeff{HEADER}check hp <= 3\n")
    assert edits.apply(document, document.problems.errors[0].repair).text.endswith("\ncheck hp atMost 3\n")


def test_a_faulty_opening_line_does_not_blame_its_closing_brace():
    assert faults(f"{HEADER}tree{{\n  stop\n}}\n") == [(4, 1, "bad-token")]


def test_an_open_block_is_reported_where_the_innermost_began():
    assert faults(f"{HEADER}a {{\n  b {{\n    c\n") == [(5, 3, "open-block")]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("", 1),
        ('type "a"\nversion 1\n---\n', 1),
        ("type a\nversion 1.0\n---\n", 2),
        ("type a\nversion 4294967296\n---\n", 2),
        ("type a\n---\n", 2),
        ("type a\nversion 1\n--- # body\n", 3),
        ("type a\nversion 1\nname 1\n", 3),
    ],
)
def test_a_faulty_header_names_its_line(text, line):
    assert faults(text) == [(line, 1, "header")]


def test_a_header_may_have_comments_and_no_separator():
    document = loads("# note\n\ntype a # kind\nversion 01")
    assert (document.type, document.version, document.problems) == ("a", 1, [])


def test_a_bom_is_a_warning_and_the_file_loads():
    document = loads(f"\ufeff{HEADER}a 1")
    assert [problem.severity for problem in document.problems] == ["warning"]
    assert (document.type, document.root.first("a").numbers) == ("thing", (1,))


@given(st.text())
def test_any_text_survives_quoting(text):
    assert loads(f"{HEADER}a {quote(text)}\n").root.first("a").name == text


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_survives_spelling(number):
    assert loads(f"{HEADER}a {spell_number(number)}").root.first("a").numbers == (number,)


def test_numbers_are_spelt_as_origin_writes_them():
    spelt = [spell_number(number) for number in (3.0, 0.25, 1e-5, 1e-9, 1e16, -0.0)]
    assert spelt == ["3", "0.25", "0.00001", "1e-9", "1e16", "0"]


@pytest.mark.parametrize(
    ("body", "code"), [("a {\n" * 100_000, "too-deep"), ("#" * 9_000_000, "too-large")], ids=["deep", "large"]
)
def test_text_past_the_limits_is_refused(body, code):
    with pytest.raises(Refused) as refusal:
        loads(HEADER + body)
    assert refusal.value.problems[0].code == code


def test_a_file_in_another_encoding_is_refused_with_its_line(tmp_path):
    (tmp_path / "a.ogt").write_bytes(f'{HEADER}name "é"\n'.encode("latin-1"))
    with pytest.raises(Refused, match=r"a\.ogt:4:1: error: This is not UTF-8"):
        load(tmp_path / "a.ogt")
