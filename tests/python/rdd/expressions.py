"""Strategies for the source of lambdas over a line `x`, and for the lines."""

import math
import re
import warnings

from hypothesis import strategies as st

PIECES = [
    *"aabKks_  ,:-.015\t\0\x1c\x1f",
    *["ab", "AB", "mfd", "change", "12", "-7", "1e3", "1_0", "nan", "9223372036854775807", ", "],
    "b" * 61,
]
BEYOND_ASCII = [*"é\u212aİ\u017fßΣ\u00a0\u0085\u2028٣²\U0001f600"]

ascii_lines = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)
lines = st.one_of(
    ascii_lines,
    ascii_lines,
    st.lists(st.sampled_from(PIECES + BEYOND_ASCII), max_size=9).map("".join),
    st.text(st.characters(codec="utf-8", exclude_characters="\r\n\ufeff"), max_size=6),
)

items = st.recursive(
    st.sampled_from(
        [None, True, 0, -3, 2**53 + 1, -(2**63), 2**63, 1.0, -0.0, 2.5, math.inf, math.nan, b"a"]
    )
    | lines,
    lambda inner: st.lists(inner, max_size=3) | st.lists(inner, max_size=3).map(tuple),
    max_leaves=4,
)

_ATOMS = [
    *"ab.k, é",
    *(f"\\{letter}" for letter in "wWsSdD"),
    "[a-k]",
    "[^a,]",
    r"[^\W_]",
    "\u212a",
]


def _compiles(source):
    try:
        with warnings.catch_warnings(action="error"):
            return bool(re.compile(source))
    except re.error, Warning:
        return False


def _forms(templates, **parts):
    """Each {name} in a template is a fresh draw from that strategy."""

    def fill(template):
        names = re.findall(r"\{([a-z_]+)\}", template)
        frame = re.split(r"\{[a-z_]+\}", template)
        return st.tuples(*(parts[name] for name in names)).map(
            lambda drawn: "".join(a + b for a, b in zip(frame, [*drawn, ""], strict=True))
        )

    return st.one_of(*map(fill, templates))


_atoms = st.sampled_from(_ATOMS)
_pattern_forms = (
    "{p}{p} {p}{p}{p} ({p}) (?:{p}|{p}) ({p})? (?:{p})+ (?:{p})*? {a}+ {a}* {a}+? {a}{1,2}"
)
_rarer_forms = r"^{p} {p}$ \b{p} {p}\Z (?={p}){p} (?<!{a}){p} (?i:{p}) ({p})|({p}) ({p})+ {p}\B"
patterns = (
    st.recursive(
        _atoms,
        lambda inner: _forms(f"{_pattern_forms} {_rarer_forms}".split(), p=inner, a=_atoms),
        max_leaves=6,
    )
    | st.sampled_from([r"\W+", r"\s+", r"\w+", "[,:]", r"(\w+) (\w+)", r"(?i)ab"])
).filter(_compiles)

_FORMS = {
    "text": """
        {text}.lower() | {text}.upper() | {text}.strip() | {text}.lstrip({literal})
        | {text}.rstrip() | {text}[{small}] | {text}[{small}:] | {text}[:{number}]
        | {text}[{small}:{small}] | ({text} + {text}) | {texts}[{small}] | str({number})
        | {literal}.join({texts}) | {text}.replace({literal}, {literal}) | min({text}, {text})
        | ({text} if {truth} else {text}) | ({text} or {text})
        | re.sub({pattern}, {literal}, {text})
        | re.search({pattern}, {text}).group() | f'{x}:{len(x)}'
    """,
    "texts": """
        {text}.split() | {text}.split({literal}) | {text}.split(None, {small})
        | {text}.split({literal}, maxsplit={small}) | re.split({pattern}, {text})
        | re.split({pattern}, {text}, maxsplit=1) | re.findall({pattern}, {text})
        | re.compile({pattern}, re.I).findall({text}) | {texts}[{small}:]
        | {text}.partition({literal})
        | re.match({pattern}, {text}).groups() | [{text}, {text}] | ({texts} + {texts})
    """,
    "number": """
        len({text}) | len({texts}) | int({text}) | int({text}, 16) | float({text}) | int({number})
        | ({number} + {number}) | ({number} - {number}) | ({number} * {number}) | (-{number})
        | ({number} / {number}) | ({number} // {number}) | ({number} % {number})
        | max({number}, {number}) | operator.add({number}, {truth}) | {text}.find({literal})
        | {text}.count({literal})
    """,
    "truth": """
        ({literal} in {text}) | ({literal} in {texts}) | ({text} not in ('a', 'ab', ''))
        | ({text} in {'a', 'k'}) | {text}.startswith({literal})
        | {text}.endswith(({literal}, {text}))
        | ({text} == {literal}) | ({text} < {text}) | ({number} >= {number})
        | ({number} != {number})
        | ({small} < {number} <= {number}) | (len({texts}) > {small}) | ({texts} <= {texts})
        | (not {anything}) | ({truth} and {anything}) | ({truth} or {truth}) | {text}.isdigit()
        | bool(re.search({pattern}, {text})) | (re.fullmatch({pattern}, {text}) is None)
    """,
    # With operands of any type, mostly to see the same exceptions.
    "anything": """
        ({anything}, {anything}) | ({anything} == {anything}) | ({anything} + {anything})
        | ({anything} < {anything}) | ({anything} in {anything}) | ({anything}, {anything})[1]
    """,
}


def _expressions(depth):
    small = st.integers(-2, 3).map(lambda number: f"({number})")
    literal = st.sampled_from([*PIECES, "", " ", ",", "é"]).map(ascii)
    large = st.sampled_from(["2.5", "1.0", "True", str(2**63 - 1), str(2**53 + 1)])
    leaves = {
        "text": st.just("x"),
        "texts": st.just("x.split()"),
        "number": st.one_of(small, large, st.just("len(x)")),
        "truth": st.just("x"),
        "anything": st.sampled_from(["x", "None", "1"]),
    }
    kinds = leaves
    for _ in range(depth):
        parts = {**kinds, "small": small, "literal": literal, "pattern": patterns.map(ascii)}
        parts["anything"] = st.one_of(*kinds.values())
        kinds = {
            name: _either(leaves[name], _forms(_templates(forms), **parts))
            for name, forms in _FORMS.items()
        }
    return kinds


def _templates(forms):
    return [form.strip().replace("{x}", "{ x }") for form in forms.split("|")]


def _either(leaf, form):
    return st.integers(0, 4).flatmap(lambda choice: form if choice else leaf)


_KINDS = _expressions(3)
values = st.one_of(*_KINDS.values())
truths, text_lists, texts = _KINDS["truth"], _KINDS["texts"], _KINDS["text"]
