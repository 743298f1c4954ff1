"""The pages, in the order of the navigation."""

from . import challenge, compare, learn, play, runs

PAGES = (play.PAGE, compare.PAGE, challenge.PAGE, runs.PAGE, learn.PAGE)
