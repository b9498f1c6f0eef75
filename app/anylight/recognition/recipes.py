"""Numbering the ways in which faces and models are derived from the enrolled files."""

_VERSION = 2
"""Raise this when they are derived differently: stored ones are then rebuilt."""


def recipe_for(networks: bool) -> int:
    return 2 * _VERSION + networks


def has_networks(recipe: int) -> bool:
    """Recipe 1 is from before there were any."""
    return recipe > 1 and recipe % 2 == 1


def is_current(recipe: int) -> bool:
    return recipe // 2 == _VERSION


def is_newer(recipe: int) -> bool:
    return recipe // 2 > _VERSION
