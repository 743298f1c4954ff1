"""The pages, in the order of the navigation."""

from . import play

PAGES = (
    play.PAGE,
)  # fmt: skip
