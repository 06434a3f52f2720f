"""Errors name keywords, not the command's flags."""

import pytest

import finetooth
from finetooth import logs


@pytest.mark.parametrize(
    ("job", "options", "message"),
    [
        (finetooth.audit, {"columns": "ts", "sum": "revenue"}, "but `columns` leaves it out"),
        (finetooth.audit, {"memory_limit": "1M"}, "^`memory_limit` must be at least 64M"),
        (finetooth.audit, {"focus": "a--sum"}, "^`focus` a--sum matches no file"),
        (finetooth.list_files, {"threads": 2000}, "^`threads` must be at most"),
        (
            logs.count,
            {"pattern": "(?P<a>.)", "log_format": "app"},
            "`pattern` or `log_format`, not",
        ),
        (logs.count, {"grep": "( --top "}, r"^`grep` '\( --top ' is not a valid regex"),
        (logs.count, {"word": "?"}, "with `grep` and `fixed_strings`$"),
        (logs.show, {"context": 1, "sort": "time"}, "and `context` cannot go with `sort`"),
        (logs.timeline, {"every": "often"}, "`every`"),
    ],
)
def test_usage_errors(project, job, options, message):
    data = "events" if job is finetooth.audit else "lustre_debug.out"
    with pytest.raises(ValueError, match=message):
        job(project / "examples" / data, **options)


def test_a_path_that_looks_like_a_flag_is_left_alone():
    with pytest.raises(FileNotFoundError, match="old --copy"):
        finetooth.audit("old --copy")
