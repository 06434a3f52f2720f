import functools
import re

from support.command import finetooth


@functools.cache
def help_pages(*command):
    """The --help of this command and of all below it, by their words."""
    pages = {command: finetooth(*command, "--help").stdout}
    listed = re.search(r"^SUBCOMMANDS:\n((?: .*\n)+)", pages[command], re.MULTILINE)
    for name in re.findall(r"^  (\w+)", listed[1] if listed else "", re.MULTILINE):
        pages |= help_pages(*command, name)
    return pages
