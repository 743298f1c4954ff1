"""Formulas as people type them, and the messages for those that cannot be read."""

import pytest

from engine.formula.hints import read_formula
from engine.formula.parser import parameter_names, parse
from engine.formula.printing import to_latex, to_text
from engine.formula.tree import walk
from engine.inputs import InputError

G2 = "(1+x)*(1+y)*(1-x*y)/(1+x*y)^2"
G2_FRACTION = "((1+x)*(1+y)*(1-x*y))/(1+x*y)^2"

READINGS = [
    ("‖x−y‖₂² + np.linalg.norm(x)", "abs(x-y)^2 + norm(x)"),
    (r"\left\|x-y\right\|_{2}", "abs(x-y)"),
    ("10^+3 x + x^2/2", "10^3*x + (x^2)/2"),
    ("(1+x)(1+y)(1-xy)/(1+xy)^2", G2),
    ("(1+x)*(1+y)*(1-x*y)/(1+x*y)**2", G2),
    (r"\frac{(1+x)(1+y)(1-xy)}{(1+xy)^2}", G2_FRACTION),
    (r"$$u(x,y) = \dfrac{\left(1+x\right)\,(1+y)\cdot(1-xy)}{(1+x\times y)^{2}}.$$", G2_FRACTION),
    (r"\[ \sqrt{x_1} + \sqrt[3]{y_{2}} + \sqrt[4]{x} \]", "sqrt(x1) + cbrt(y2) + x^(1/4)"),
    (r"\frac12 x + \frac{1}{2}y + \frac xy", "(1/2)*x + (1/2)*y + (x/y)"),
    (r"\sin x \cos y", "sin(x)*cos(y)"),
    (r"\sin 2\pi x - \sin^2 y", "sin(2*pi*x) - sin(y)^2"),
    (r"\sin{x} + \sin\left(y\right)^2", "sin(x) + sin(y)^2"),
    ("sin x cos(y)", "sin(x)*cos(y)"),
    (r"\tan^{-1}(x) + sin^-1 y", "atan(x) + asin(y)"),
    (r"\log_2(1+x) + \log_{10} y + log_3(x)", "log(1+x, 2) + log(y, 10) + log(x, 3)"),
    (r"\max\{x, y\} + \operatorname{sgn}(x) + \mathrm{e}^{x}", "max(x, y) + sign(x) + e^x"),
    (r"\left|x\right| + \lvert y\rvert + \lfloor x\rfloor", "abs(x) + abs(y) + floor(x)"),
    (r"\beta_1 x + \varepsilon y + k_{max}", "beta_1*x + epsilon*y + k_max"),
    (r"\mathbb{1}_{x \geq y}", "x >= y"),
    (
        r"\begin{cases} 1, & \text{if } x<y \\ 0 & x = y \\ -1 & \text{otherwise} \\ \end{cases}",
        "where(x<y, 1, where(x==y, 0, -1))",
    ),
    ("\frac{x}{2} \times \tan\\left(y\right)", "(x/2)*tan(y)"),
    ("u(x,y) = (x − y)²", "(x-y)^2"),
    ("f(x1, x2, y1, y2) := x1y1", "x1*y1"),
    ("payoff = x", "x"),
    (r"u_1(x,y) = x", "x"),
    ("=x*y", "x*y"),
    ("2 × x · y ÷ 3", "2*x*y/3"),
    ("√x + √(x+y) + πx", "sqrt(x) + sqrt(x+y) + pi*x"),
    ("x\u00a0+\r\n\ty\u200b\ufeff", "x + y"),
    ("𝑥₁⁻¹ + ½𝑦 + βx", "x1^-1 + (1/2)*y + beta*x"),
    ("（ｘ＋１）³", "(x+1)^3"),
    ("(x ≤ y) + (x ≠ y)", "(x <= y) + (x != y)"),
    ("|x-y|", "abs(x-y)"),
    ("Abs(X-Y)", "abs(x-y)"),
    ("np.abs(x-y)", "abs(x-y)"),
    ("math.fabs(x) + numpy.maximum(x, np.pi) + PI", "abs(x) + max(x, pi) + pi"),
    ("||x|-|y||", "abs(abs(x)-abs(y))"),
    ("|2|x|-1|", "abs(2*abs(x)-1)"),
    ("|x - 2|y| - x|", "abs(x - 2*abs(y) - x)"),
    ("|x||y|", "abs(x)*abs(y)"),
    ("|x-y| - 2|x|", "abs(x-y) - 2*abs(x)"),
    ("|x|y + |y|x", "abs(x)*y + abs(y)*x"),
    ("|x-1|y|x-y|", "abs(x-1)*y*abs(x-y)"),
    ("|(|x|-1)y|^2", "abs((abs(x)-1)*y)^2"),
    ("-x^2", "-(x^2)"),
    ("2^3^2", "2^(3^2)"),
    ("2^-x", "2^(-x)"),
    ("2x + 2e-3x + .5x", "2*x + 2e-3*x + .5*x"),
    ("2e - x", "2*e - x"),
    ("pi x + e^x + ln(1+x)", "pi*x + e^x + log(1+x)"),
    ("xy^2 + x^2y + 10^6x", "x*y^2 + x^2*y + 10^6*x"),
    ("e^x(1+y)", "e^x*(1+y)"),
    ("x(1-x) + 3 sin(y)", "x*(1-x) + 3*sin(y)"),
    ("[x + y]^2", "(x+y)^2"),
    ("x*-2y", "x*(-2)*y"),
    ("beta(x-y) + penalty(x) + a(y)", "beta*(x-y) + penalty*x + a*y"),
    ("τ(x-y)", "tau*(x-y)"),
    ("x if x > y else y", "where(x>y, x, y)"),
    ("(x>0) & (y>0) or not x<1", "(x>0 and y>0) or (not (x<1))"),
    ("x>0\tand y>0", "x>0 and y>0"),
    ("max(x; y)", "max(x, y)"),
    ("distance(x, [0, 1])", "distance(x, (0, 1))"),
]

# The text, what the message says, and what is marked.
REFUSALS = [
    ("1/2x", "x/2 or 1/(2x)", "1/2x"),
    ("y + x/2(1+y)", "could be", "x/2(1+y)"),
    ("1/xy", "y/x or 1/(x*y)", "1/xy"),
    ("e^2x", "e^(2x) or e^2*x", "e^2x"),
    ("e^-xy", "could be", "e^-xy"),
    ("√2x", "sqrt(2x) or sqrt(2)*x", "√2x"),
    ("sin x/2", "brackets", "sin x/2"),
    ("1½", "added or multiplied", "½"),
    ("ax + by", "a*x or a parameter named ax", "ax"),
    ("y + kx1y1", "k*x1y1", "kx1y1"),
    ("0,5*x", "decimal point", "0,5"),
    ("sin(1,25x)", "write 1.25", "1,25"),
    ("1,000*x", "1000 with no separator", "1,000"),
    ("1 000 x", "operator is missing", "1 000"),
    ("(x-y)2", "operator is missing", "(x-y)2"),
    ("sinn(x)", "Did you mean 'sin'", "sinn"),
    ("√x + sqtr(y)", "Did you mean 'sqrt'", "sqtr"),
    ("xsin(y)", "x*sin", "xsin"),
    (r"\fracc{1}{2}", "'frac'", r"\fracc"),
    ("np.sinn(x)", "'sin'", "np.sinn"),
    ("(x-y", "never closed", "("),
    ("x-y)", "closes nothing", ")"),
    ("(x-y]", "does not match", "]"),
    ("|x-y", "no partner", "|"),
    ("x +", "must follow '+'", "+"),
    ("x² − × y", "missing before '×'", "×"),
    ("()", "missing before ')'", ")"),
    ("", "empty", ""),
    (" \n$$ ", "empty", ""),
    ("2 sin", "is a function", "sin"),
    ("max(x)", "2 or more arguments", "max(x)"),
    ("where(x<y, 1)", "3 arguments, not 2", "where(x<y, 1)"),
    ("x, y", "comma", ","),
    ("x + y = 1", "not an equation", "="),
    ("x.real", "not part of the formula language", ".real"),
    ("[x][0]", "not part of the formula language", "[0]"),
    ("x[1]", "x1, x2", "[1]"),
    ("__name__", "not part of the formula language", "__name__"),
    ("lambda x: x", "not part of the formula language", ":"),
    ("[x for x in y]", "not part of the formula language", "for"),
    ("'x'", "not part of the formula language", "'"),
    ("x // y", "floor", "//"),
    ("(x-y)^+ - y", "max(a, 0)", "^+"),
    ("(x-y)^- + y", "max(a, 0)", "- +"),
    ("x^1/2", "x^(1/2) or", "x^1/2"),
    ("-x^-1/3", "x^(-1/3) or", "x^-1/3"),
    ("abs(x(1) - y(1))", "x1, x2", "(1)"),
    ("Log[2, x]", "the base", "Log[2, x]"),
    ("(x<y)|(y<1)|(x>0)", "write 'or'", "|(y<1)|"),
    ("x @ y", "dot(a, b)", "@"),
    ("x % 1", "mod(a, b)", "%"),
    ("x\x00", "U+0000", "\x00"),
]


@pytest.mark.parametrize(("typed", "meant"), READINGS)
def test_typed_text_means(typed, meant):
    assert to_text(parse(typed)) == to_text(parse(meant))


@pytest.mark.parametrize(("typed", "says", "marked"), REFUSALS)
def test_message_names_the_cause_and_marks_the_place(typed, says, marked):
    with pytest.raises(InputError) as caught:
        parse(typed)
    assert says in str(caught.value)
    assert typed[slice(*caught.value.span)] == marked
    assert caught.value.field == "payoff"


def test_spans_refer_to_the_text_as_typed():
    typed = r"u = \sqrt{𝑥²} − β"
    pieces = {typed[slice(*node.span)] for node in walk(parse(typed))}
    assert {r"\sqrt{𝑥²}", "𝑥²", "𝑥", "β"} <= pieces


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: "(" * depth + "x" + ")" * depth,
        lambda depth: "1+2*sin(" * depth + "x" + ")" * depth,
        lambda depth: "|" * depth + "x" + "|" * depth,
        lambda depth: "x^" * depth + "x",
        lambda depth: "-" * depth + "x",
        lambda depth: "√" * depth + "x",
    ],
)
def test_nesting_is_limited_to_50(nest):
    assert to_latex(parse(nest(50)))
    for depth in (51, 200):
        with pytest.raises(InputError, match="more than 50 levels"):
            parse(nest(depth))


def test_length_is_limited_but_a_long_flat_sum_is_not_nesting():
    assert len(parse("x+" * 999 + "10").parts) == 1000
    with pytest.raises(InputError, match=r"2,001 characters\. The limit is 2,000"):
        parse("x+" * 1000 + "1")


def test_parameters_keep_their_case_and_order():
    assert parameter_names("K x + β y + k pi + penalty(xy) + K") == ["K", "beta", "k", "penalty"]


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("s^1 * s^2", "The players are x and y"),
        ("s_1 - s_2", "The players are x and y"),
        ("u(a,b) = a*b", "The players are x and y"),
        ("(p-q)^2", "uses neither"),
        ("sinx + y", "sin(x)"),
        ("xe^y", "x*e"),
        ("x0*y", "count from 1"),
        ("bessel(x)", "not a function"),
        ("max(x, 0,5)", "0.5"),
    ],
)
def test_hints_do_not_refuse(typed, says):
    assert any(says in hint.message for hint in read_formula(typed).hints)


@pytest.mark.parametrize("typed", ["u(x,y) = beta(x-y)^2", "s*x", "1", "distance(x, (0,5))"])
def test_plain_formulas_have_no_hints(typed):
    assert read_formula(typed).hints == ()


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("2xy/(1+x)^2", r"\frac{2 x y}{\left(1 + x\right)^{2}}"),
        ("-beta|x1| - -1e6", r"-\beta \left|x_{1}\right| - \left(-10^{6}\right)"),
        ("x*2*pull", r"x \cdot 2 \cdot \mathrm{pull}"),
        (
            "where(x<=y, 1, 0)",
            r"\begin{cases} 1 & \text{if } x \le y \\ 0 & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_latex_shows_the_reading(typed, latex):
    assert read_formula(typed).latex == latex
