"""Takes every value out of a statement. pg_stat_activity has them all, and pg_stat_statements leaves some."""

import re

LONGEST = 1000

# Postgres cuts long statements, so each quoted token may lack its end.
TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*(?:(?!/\*).)*?\*/)
    |(?P<name>"[^"]*"|\$\d+|(?![EeBbXxNn]'|[Uu]&')[^\W\d][\w$]*)
    |(?P<value>(?:[EeBbXxNn]|[Uu]&)?(?:'[^'\\]*')+(?!')|(?P<tag>\$\w*\$).*?(?P=tag)|\.?\d[\w.]*(?:(?<=[eE])[+-]\d+)?)
    |(?P<rest>(?:(?:[EeBbXxNn]|[Uu]&)?'|"|/\*|\$\w*\$).*)""",
    re.DOTALL | re.VERBOSE,
)
# The rest goes whole after a backslash in a string, whose meaning depends on a setting, and after a nested comment.
REPLACEMENTS = {"comment": " ", "value": "?", "rest": "? …"}


def normalize(statement: str) -> str:
    def replace(token: "re.Match[str]") -> str:
        return next((text for kind, text in REPLACEMENTS.items() if token[kind]), token[0])

    return " ".join(TOKEN.sub(replace, statement[: 10 * LONGEST]).split())[:LONGEST]
