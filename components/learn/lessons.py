"""The lessons: their words, their pictures, and the runs that show them."""

from collections.abc import Callable
from dataclasses import dataclass

from ..charts.theme import Chart
from . import figures


@dataclass(frozen=True, slots=True)
class Demonstration:
    button: str
    link: str
    view: str
    speed: float
    cue: str  # what to look for, shown above the run


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    paragraphs: tuple[str, ...]
    picture: Callable[[], Chart]
    demonstrations: tuple[Demonstration, ...]


LESSONS = (
    Lesson(
        "What regret is",
        (
            "After some rounds, look back and ask: which single action, played every time, would "
            "have earned the most against what the opponent did? Regret is how much more that is "
            "than you really earned.",
            "A no-regret learner makes its regret per round fall to zero or below, whatever the "
            "opponent does. When nearby actions pay alike, dual averaging achieves this: it keeps "
            "each action's total reward, and draws those with high totals more often.",
        ),
        figures.regret_picture,
        (
            Demonstration(
                "Watch regret fall",
                "game=gaussian-bell&rounds=10000",
                "inside",
                0.5,
                "The upper curve is each action's total reward, and ★ is the best in hindsight. "
                "Regret, further down, is how far a player trails its ★. Press Step to go slowly.",
            ),
        ),
    ),
    Lesson(
        "Why greedy fails against an adversary",
        (
            "Greedy always plays the action that has done best so far, so it can be predicted. In "
            "Example S.2 the reward tilts left and right in turn, and greedy is at the wrong end "
            "every time. Its regret stays near 2.5 a round, while dual averaging spreads its bets "
            "and its regret falls.",
            "Greedy is not always bad. Two greedy players who face each other in G2 close in on "
            "the game's value much as dual averaging does.",
        ),
        figures.greedy_picture,
        (
            Demonstration(
                "Watch greedy fail",
                "scenario=alternating&dimension=1&learners=entropy,greedy",
                "overview",
                0.5,
                "Greedy's regret levels off at 2.5, while entropy's keeps falling. Step through "
                "the first rounds: in the second plot greedy jumps from end to end, and entropy "
                "stays nearly uniform.",
            ),
            Demonstration(
                "Watch greedy play itself",
                "game=g2&learner=greedy",
                "overview",
                2,
                "Both players are greedy. Their regrets fall, and the bracket closes on 4/π.",
            ),
        ),
    ),
    Lesson(
        "Why averages converge",
        (
            "Each learner chases the other, so their current strategies can go round for ever. "
            "What settles is the record of all their play.",
            "Player 1's record secures some payoff against every reply, and player 2's concedes "
            "at most some other. The gap between these two is exactly the sum of the two regrets "
            "per round. As the regrets vanish the gap closes, and the records approach "
            "equilibrium.",
        ),
        figures.averages_picture,
        (
            Demonstration(
                "Watch the average settle",
                "game=g1&rounds=10000",
                "inside",
                0.5,
                "The shaded strategies swing from end to end and never stop. The grey curves of "
                "average play calm down, and the bracket below closes.",
            ),
        ),
    ),
    Lesson(
        "Equilibria on a non-convex domain",
        (
            "In G3, one player hides and the other seeks in an L-shaped room. The average of two "
            "places here can lie outside the room, so gradient learners, whose guarantees need a "
            "convex domain, do not apply.",
            "Dual averaging mixes probabilities and not places, so the shape is no obstacle. The "
            "hider learns to split its time between the two far tips, and the seeker to stay on "
            "the shortest walk between them, most often near the inner corner.",
        ),
        figures.room_picture,
        (
            Demonstration(
                "Watch hide and seek",
                "game=g3",
                "overview",
                1,
                "The hider drains into the two far tips. The seeker gathers along the walk "
                "between them, most of all near the inner corner.",
            ),
        ),
    ),
    Lesson(
        "A game with no value",
        (
            "If the payoff is continuous and the domains are closed and bounded, the most that "
            "player 1 can secure equals the least that player 2 must concede. That number is the "
            "game's value.",
            "In Sion and Wolfe's game the payoff jumps. Player 1 can secure only 1/3, and player "
            "2 must concede 3/7. The two regrets per round add up to at least the difference, "
            "2/21, so no pair of learners can both be free of regret.",
        ),
        figures.no_value_picture,
        (
            Demonstration(
                "Watch the gap stay open",
                "game=sion-wolfe",
                "overview",
                2,
                "The value bracket never closes: it always holds both 1/3 and 3/7. At least one "
                "player's regret stops falling.",
            ),
        ),
    ),
    Lesson(
        "Hedge spirals out",
        (
            "Hedge, or multiplicative weights, is entropy dual averaging on a matrix. When the "
            "opponent leans to Rock it moves to Paper, but by then the opponent has moved on. So "
            "play circles the equilibrium, and each step leaves the circle along its tangent.",
            "At any constant rate the circles grow, until both players are nearly always pure and "
            "easy to beat. Yet their average play nears the equilibrium all the while: low regret "
            "is a promise about the average alone.",
        ),
        figures.hedge_picture,
        (
            Demonstration(
                "Watch Hedge spiral out",
                "game=rock-paper-scissors&rounds=5000&feedback=expected&rate=0.2&start=0.4,0.3,0.3",
                "orbit",
                1,
                "The last iterate winds out to the edges, and its gap rises. The average stays "
                "near the star, and its gap falls. Press on a triangle to start elsewhere.",
            ),
        ),
    ),
    Lesson(
        "Optimism spirals in",
        (
            "An optimistic learner bets that the next round will be like the last, and counts the "
            "last reward twice. That bends each step towards the inside of the circle, and the "
            "strategies themselves converge.",
            "The same cure works for gradients, which is why it is used to train generative "
            "adversarial networks. On the saddle x·y, gradient descent-ascent winds out, while "
            "optimistic gradient and extragradient wind in.",
        ),
        figures.optimism_picture,
        (
            Demonstration(
                "Watch optimism spiral in",
                "game=rock-paper-scissors&rounds=5000&feedback=expected&learner=omwu&rate=0.2"
                "&start=0.8,0.1,0.1",
                "orbit",
                1,
                "The last iterate winds in to the star. Its gap falls by a fixed factor each "
                "round, and soon passes the average's.",
            ),
            Demonstration(
                "Watch gradients wind out",
                "game=bilinear&rounds=1000&learner=gda&rate=0.1&start=0.1",
                "orbit",
                1,
                "Each step moves 0.5% farther from the saddle, until the walls stop it.",
            ),
            Demonstration(
                "Watch them wind in",
                "game=bilinear&rounds=1000&learner=ogda&rate=0.1&start=0.6",
                "orbit",
                1,
                "With optimism and the same rate, each step moves 0.5% nearer to the saddle.",
            ),
        ),
    ),
    Lesson(
        "Regret matching",
        (
            "Keep each action's regret: how much more it would have earned than you did. Then play "
            "the actions with positive regret, in proportion to it. There is no rate to tune.",
            "Poker programs add three things. Regret matching+ resets a negative regret to zero, "
            "the players update in turn, and later rounds count for more in the average. The "
            "guarantee is no better, but in practice the gap falls far faster.",
        ),
        figures.matching_picture,
        (
            Demonstration(
                "Watch regret matching",
                "game=kuhn-poker&rounds=5000&feedback=expected&learner=rm",
                "overview",
                1,
                "In Kuhn poker the bracket closes on −1/18. Note the gap at the end.",
            ),
            Demonstration(
                "Watch the plus form",
                "game=kuhn-poker&rounds=5000&feedback=expected&learner=rm%2B&updates=alternating"
                "&average=linear",
                "overview",
                1,
                "The same game and as many rounds end with a gap over ten times smaller.",
            ),
        ),
    ),
    Lesson(
        "The price of bandit feedback",
        (
            "So far each player has seen what every action would have earned. A bandit sees only "
            "its own payoff. It divides that by the chance of the action, to estimate the rest, "
            "and must keep trying actions that look bad.",
            "Among K actions that takes about K times as many rounds. On an interval a bandit can "
            "afford only a few points, and adds more as it goes. Its regret per round then falls "
            "with the cube root of t, not the square root.",
        ),
        figures.bandit_picture,
        (
            Demonstration(
                "Watch bandits play",
                "game=g2&rounds=1000000&feedback=bandit",
                "overview",
                2,
                "Play sits on a few points, which double in number now and then. Regret follows "
                "the dotted guide, whose slope is −1/3.",
            ),
            Demonstration(
                "Watch full feedback",
                "game=g2&rounds=1000000",
                "overview",
                2,
                "The same game and as many rounds end with a gap over twenty times smaller.",
            ),
        ),
    ),
)
