import re

import pytest
from support.command import finetooth

# These choose what the command prints, and Python prints nothing.
PRINTING_OPTIONS = {"help", "format"}


def assert_every_option_is_a_keyword(function, *command, path, printing=()):
    """A keyword that is read refuses a value of no known type in its own name."""
    text = finetooth(*command, "--help").stdout
    options = set(re.findall(r"^ +(?:-\w, *)?--([a-z-]+)", text, re.MULTILINE))
    assert {"files-from", "output", "threads"} <= options
    for option in sorted(options - PRINTING_OPTIONS - set(printing)):
        keyword = option.replace("-", "_")
        with pytest.raises(TypeError, match=rf"^{keyword} must|{keyword}="):
            function(path, **{keyword: object()})
