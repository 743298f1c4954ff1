"""Whether a formula still means something on new domains, and payoffs that would."""

from engine.domains.geodesic import geodesic_metric
from engine.domains.simplex import Simplex
from engine.formula.parser import parameter_names
from engine.games.build import build_game
from engine.games.files import GameFile
from engine.inputs import InputError


def misfit(game: GameFile) -> str | None:
    """Return why the payoff cannot be played on the game's domains, or None if it can."""
    try:
        # A parameter that has no value yet is no fault of the domains.
        values = dict.fromkeys(parameter_names(game.payoff), 1.0) | game.parameters
        build_game(game.model_copy(update={"parameters": values}))
    except InputError as error:
        return str(error)
    return None


def offers(game: GameFile) -> list[dict[str, str]]:
    """Return games that suit the domains. Hide and seek is the first, and suits any pair."""
    found = [{"title": "Hide and seek", "payoff": _distance(game)}]
    budget = game.domain_x
    # With two fronts, what is won on one is lost on the other, and the payoff is always 0.
    if isinstance(budget, Simplex) and budget.dimension > 2 and budget == game.domain_y:
        fronts = [f"tanh(5(x{k} - y{k}))" for k in range(1, budget.dimension + 1)]
        found.append({"title": "Colonel Blotto", "payoff": " + ".join(fronts)})
    return found


def _distance(game: GameFile) -> str:
    """Measure by the shortest walk if there is one, or else in the coordinates that both have."""
    sizes = {"x": game.domain_x.coordinates, "y": game.domain_y.coordinates}
    if sizes["x"] == sizes["y"]:
        try:
            geodesic_metric(game.domain_x, game.domain_y)
        except InputError:
            return "distance(x, y)"
        return "geodesic(x, y)"
    gaps = [
        " - ".join(f"{player}{k}" if size > 1 else player for player, size in sizes.items())
        for k in range(1, min(sizes.values()) + 1)
    ]
    return f"hypot({', '.join(gaps)})" if gaps[1:] else f"abs({gaps[0]})"
