"""The paper's symbols. Each is named by its LaTeX, with ``@`` where an index goes."""

from sympy import Function, Symbol, symbols

p, c, s, eps = symbols(r"p c s \varepsilon")
q, theta, alpha, beta = symbols(r"q \theta \alpha \beta")
#: The abbreviations, in terms of the four parameters.
ABBREVIATIONS = {
    q: 1 - p,
    theta: p * s + (1 - p) * eps,
    alpha: (1 - p) * (1 - eps),
    beta: p * (1 - s),
}

n, k, i, j = INDICES = symbols("n k i j")

w_0, w_S, w_E, q_ = map(Function, ["w_{0,@}", "w_{S,@}", "w_{E,@}", "q_{@}"])
g, u, r, c_, d_ = (Function(f"{letter}_{{@}}") for letter in "gurcd")
f, b, R = symbols("f b R")

# The paper has no names for the trials spent in state 0 and state p; we call them n_0 and n_p.
Pr_J0, Pr_last, Pr_T, Pr_t0, Pr_t1, Pr_stay_0, Pr_stay_p, Pr_stay = (
    Function(rf"\Pr\{{{name} = @\}}")
    for name in ["J_0", "n'", "T", "t_0", "t_1", "n_0", "n_p", "n_0 + n_p"]
)
Pr_J, Pr_J_zero = Function(r"\Pr\{J_{@} = @\}"), Function(r"\Pr\{J_{@} = 0\}")
Pr_t1_zero = Symbol(r"\Pr\{t_1 = 0\}")

E_J0, E_last, E_T, var_T = map(Symbol, ["E(J_0)", "E(n')", "E(T)", r"\sigma^2(T)"])
E_J, E_u = Function("E(J_{@})"), Function("E(u_{@,@})")

T_bar, J0_bar, d1_bar = map(Symbol, [r"\bar{T}", r"\bar{J}_0", r"\bar{d}_1"])
c_hat, s_hat = map(Symbol, [r"\hat{c}", r"\hat{s}"])
#: The proportion of successes between the first success and the last error, in a large sample.
p_between = Symbol(r"p^{*}")
