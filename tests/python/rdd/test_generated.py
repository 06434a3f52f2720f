"""Native against native=False, on generated functions and lines."""

import operator
import os
import re
import warnings

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from . import expressions

generated = settings(
    max_examples=int(os.environ.get("FINETOOTH_TEST_EXAMPLES", "100")),
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
files = st.lists(expressions.lines, min_size=12, max_size=40)

# A handler shows each line's exception. It is not compiled, and so hides nothing.
GUARDED = """
def function(x):
    try:
        return {}
    except Exception as error:
        return [repr(error)]
"""


def define(source):
    names = {"re": re, "operator": operator}
    with warnings.catch_warnings(action="ignore"):
        exec(source, names)
    return names["function"]


def outcome(action):
    try:
        return repr(action())
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        return type(error), str(error)


@generated
@given(st.lists(expressions.values, min_size=3, max_size=3), files)
def test_values_and_exceptions_of_each_line(native, interpreted, text_file, sources, lines):
    path, functions = text_file(lines), [define(GUARDED.format(source)) for source in sources]
    ours, pythons = (
        sc.union([sc.textFile(path, 1).map(function) for function in functions]).collect()
        for sc in (native, interpreted)
    )
    assert list(map(repr, ours)) == list(map(repr, pythons))


@generated
@given(
    st.lists(expressions.values, min_size=3, max_size=3), st.lists(expressions.items, min_size=12)
)
def test_items_of_any_type(native, sources, items):
    # So that the item also stands where a number or a list does.
    sources += [re.sub(r"len\(x\)|x\.split\(\)", "x", source) for source in sources]
    functions = [define(GUARDED.format(source)) for source in sources]
    rdd = native.parallelize(items, 1)
    found = native.union([rdd.map(function) for function in functions]).collect()
    assert repr(found) == repr([function(item) for function in functions for item in items])


@generated
@given(expressions.patterns, files)
def test_patterns(native, text_file, pattern, lines):
    uses = ["re.findall(P, x)", "re.split(P, x)", "(m := re.search(P, x)) and (m[0], m.groups())"]
    functions = [define(f"P = {pattern!r}; function = lambda x: {use}") for use in uses]
    rdd = native.textFile(text_file(lines), 1)
    found = native.union([rdd.map(function) for function in functions]).collect()
    assert found == [function(line) for function in functions for line in lines]


@generated
@given(expressions.truths, expressions.text_lists, expressions.texts | expressions.values, files)
def test_pipelines(native, interpreted, text_file, keep, split, key, lines):
    path = text_file(lines)
    keep, split, pair = (
        define(f"function = lambda x: {each}") for each in (keep, split, f"({key}, 1)")
    )

    def results(sc):
        kept = sc.textFile(path, 1).filter(keep)
        counts = kept.flatMap(split).map(pair).reduceByKey(operator.add)
        return outcome(kept.count), outcome(lambda: kept.take(2)), outcome(counts.collect)

    assert results(native) == results(interpreted)
