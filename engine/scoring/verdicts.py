"""A score in sentences, for the terminal and the page."""

from typing import Any

from .. import digits
from ..solver.solution import CONVERGED

# Of the value's scale. The points that stand for a density cannot show it to be closer than this.
CONVERGED_IF_SPREAD = 1e-3


def verdict(summary: dict[str, Any], player: str, spread: float) -> dict[str, str]:
    """Say what a player's part of `regretlab score --json` means, given the payoff's range."""
    own, first = summary[player], player == "x"
    size = digits.scale(own["bound"], spread)
    step = max(abs(own["attained"] - own["bound"]), 10 * CONVERGED * size)
    bound = digits.figure(own["bound"], 1, step, digits.DOWN if first else digits.UP)
    how = digits.proof_status(summary["proved"])
    if own["spread"]:
        how += " for a fine approximation"
    payoff = digits.figure(own["attained"], 1, step) if abs(own["attained"]) > 1e-12 * size else "0"
    said = {
        "strategy": own["words"],
        "guarantee": f"{'secures at least' if first else 'concedes at most'} {bound}, {how}",
        "reply": f"{own['best_reply_words']}, for a payoff of {'about ' * own['spread']}{payoff}",
    }
    if "shortfall" in own:
        said["grade"], said["distance"] = _distance(own, "short of" if first else "above", size)
    return said


def _distance(own: dict[str, Any], side: str, size: float) -> tuple[str, str]:
    least, most = own["shortfall"]
    high = digits.at_most(most, 2)
    if most <= CONVERGED * size:
        return "optimal", f"within {high} of the value" if most else "exactly the value"
    if least <= CONVERGED * size / 10:
        near = own["spread"] and most <= CONVERGED_IF_SPREAD * size
        return (
            "as good as can be shown" if near else "undecided",
            f"at most {high} {side} the value",
        )
    low, high = digits.figure(least, rounding=digits.DOWN), digits.at_most(most)
    amount = digits.figure(most) if most - least < 1e-3 * most else f"{low} to {high}"
    return "not optimal", f"{amount} {side} the value"
