"""The rules file: TOML that holds only the numbers that differ from the defaults."""

from pathlib import Path
from typing import Any

from feintlab.assets.paths import RULES, bundled
from feintlab.errors import InputError
from feintlab.files.documents import checked, read_toml
from feintlab.strategy.fight.rules import Rules

RULES_VERSION = 1


def load_rules(
    rules: Rules | str | Path | None = None,
    *,
    base: str | None = None,
    lookahead: int | None = None,
    invisible_feints: bool = False,
) -> Rules:
    """The rules given, those of a file or built-in name, or the defaults; then the two overrides.

    `base` names built-in rules that take the place of the defaults, under a file's changes too.
    A file may name them itself, as `based_on`.
    """
    if isinstance(rules, str | Path) and str(rules) in bundled(RULES):
        rules, base = bundled(RULES)[str(rules)], None
    if rules is None:
        rules = load_rules(base) if base else Rules()
    elif not isinstance(rules, Rules):
        changes = read_toml(Path(rules), RULES_VERSION)
        changes.pop("version", None)
        base = changes.pop("based_on", base)
        if base not in (None, *bundled(RULES)):
            raise InputError(f"{rules}: based_on: expected one of {', '.join(bundled(RULES))}")
        rules = with_changes(load_rules(base), changes, rules)
    overrides: dict[str, object] = {"invisible_feints": True} if invisible_feints else {}
    if lookahead is not None:
        overrides["lookahead_ticks"] = lookahead
    return with_changes(rules, overrides, "the lookahead")


def with_changes(rules: Rules, changes: dict[str, Any], source: Path | str) -> Rules:
    """`model_fields_set` goes on telling the rules that someone chose from the defaults."""
    merged = _merged(rules.model_dump(), changes)
    chosen = rules.model_fields_set | changes.keys()
    return checked(Rules, {key: value for key, value in merged.items() if key in chosen}, source)


def changes_in(rules: Rules) -> dict[str, Any]:
    """What a rules file would have to say to give these rules."""
    return _differences(Rules().model_dump(mode="json"), rules.model_dump(mode="json"))


def rules_inputs(rules: Rules | str | Path | None) -> tuple[Path, ...]:
    """The file that `rules` names, if any, which no output may replace."""
    return (Path(rules),) if isinstance(rules, str | Path) else ()


def _merged(defaults: Any, changes: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(changes, dict)):
        return changes
    return defaults | {key: _merged(defaults.get(key), value) for key, value in changes.items()}


def _differences(defaults: Any, values: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(values, dict)):
        return values
    return {
        key: _differences(defaults.get(key), value)
        for key, value in values.items()
        if value not in (defaults.get(key), None)
    }
