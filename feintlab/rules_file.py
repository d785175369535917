"""The rules file: TOML that holds only the numbers that differ from the defaults."""

from pathlib import Path
from typing import Any

from feintlab.user_files import checked, read_toml
from strategy.fight.rules import Rules

RULES_VERSION = 1


def load_rules(
    rules: Rules | str | Path | None = None,
    *,
    lookahead: int | None = None,
    invisible_feints: bool = False,
) -> Rules:
    """The rules given, those of a file or the defaults, with the two overrides applied."""
    if rules is None:
        rules = Rules()
    elif not isinstance(rules, Rules):
        changes = read_toml(Path(rules), RULES_VERSION)
        changes.pop("version", None)
        rules = checked(Rules, _merged(Rules().model_dump(), changes), rules)
    overrides: dict[str, object] = {"invisible_feints": True} if invisible_feints else {}
    if lookahead is not None:
        overrides["lookahead_ticks"] = lookahead
    return checked(Rules, rules.model_dump() | overrides, "the lookahead")


def _merged(defaults: Any, changes: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(changes, dict)):
        return changes
    return defaults | {key: _merged(defaults.get(key), value) for key, value in changes.items()}
