"""A statement as text, LaTeX, Markdown and JSON."""

from collections.abc import Callable, Iterable
from importlib.resources import files

from boundcalc.expr.nodes import Node, symbol
from boundcalc.expr.order_signs import ORDER_SIGNS
from boundcalc.expr.printing import name_to_latex, to_latex, to_text
from boundcalc.output import escape, markup
from boundcalc.output.text import bullets, wrap, wrap_items
from boundcalc.statements.labels import Labels
from boundcalc.statements.method_orders import takes_conditions_as_met
from boundcalc.statements.outline import equations, order_sign, rate_terms, rates
from boundcalc.statements.statement import Method, Statement

_LATEX_DISPLAY = "\\begin{align*}\n%s\n\\end{align*}"
_MARKDOWN_DISPLAY = "$$\\begin{aligned}\n%s\n\\end{aligned}$$"


def statement_text(statement: Statement) -> str:
    lines = [wrap(f"{statement.name}: {_title(statement)}", rest="  "), "", "Parameters:"]
    width = max(map(len, statement.parameters), default=0)
    for name, spec in statement.parameters.items():
        about = spec.about + (" (optimised unless given)" if spec.free else "")
        about += " (a constant that the source leaves unnamed)" if spec.absolute else ""
        lines.append(wrap(about, f"  {name:{width}}  ") or f"  {name}")
    if statement.cases:
        choices = f"Give one of {', '.join(statement.cases)}. The formulas below are for the first."
        lines.append(wrap(choices, rest="  "))
    shared = _shared_assumptions(statement)
    lines += bullets("Assumes:", shared)
    for method in statement.methods.values():
        lines += ["", wrap(_heading(method), rest="  ")]
        lines += [wrap(line, "  ") for line in _remarks(method)]
        if method.unavailable:
            continue
        lines += [
            wrap(f"{to_text(a)} = {to_text(b)}", "  ", "      ") for a, b in equations(method)
        ]
        if conditions := dict.fromkeys(to_text(r.condition) for r in method.requires):
            lines.append(wrap_items(conditions, "; ", "  requires ", "      "))
        lines += [wrap(a, "  assumes ", "      ") for a in method.assumptions if a not in shared]
        found = [
            f"rate of {name}: {order_sign(method, name)[0]}({to_text(rate)})"
            for name, rate in rates(method).items()
        ]
        found += [_about_rates(method, to_text)] if found else []
        found = found or (
            ["No Õ rate follows from these formulas alone; try `derive`."]
            if method.is_solvable
            else []
        )
        lines += [wrap(line, "  ", "      ") for line in found]
    return "\n".join(lines)


def statement_latex(statement: Statement) -> str:
    """A fragment to \\input; it needs amsmath and amssymb."""
    labels = Labels({statement.name: statement}, {}, ())

    def prose(line: str) -> str:
        return markup.latex(labels.sentence(line))

    blocks = [rf"\noindent\textbf{{{escape.latex(_title(statement))}.}}"]
    blocks += map(prose, _shared_assumptions(statement))
    for method in statement.methods.values():
        blocks.append(rf"\par\medskip\noindent\emph{{{escape.latex(_heading(method))}.}}")
        blocks += _section(statement, method, prose, _LATEX_DISPLAY)
    fitting = files("boundcalc.output").joinpath("templates/formulas.tex").read_text("utf-8")
    return "\n".join([r"\par\begingroup", fitting.strip(), *blocks, r"\par\endgroup"])


def statement_markdown(statement: Statement) -> str:
    blocks = [f"**{markup.markdown(_title(statement))}**"]
    blocks.append("\n".join(f"- {markup.markdown(a)}" for a in _shared_assumptions(statement)))
    for method in statement.methods.values():
        blocks.append(f"*{markup.markdown(_heading(method))}*")
        blocks += _section(statement, method, markup.markdown, _MARKDOWN_DISPLAY)
    return "\n\n".join(filter(None, blocks))


def _about_rates(method: Method, write: Callable[[Node], str]) -> str:
    hidden, assumed = rate_terms(method)
    size = symbol(method.roles.size)
    where = f" for {_listed(map(write, assumed))}" if assumed else ""
    if takes_conditions_as_met(method):
        where += "," * bool(where) + f" where the conditions on {write(size)} hold"
    what = f"the logarithms of {_listed(map(write, hidden))}" if hidden else "no logarithm"
    if any(ORDER_SIGNS[sign.kind].hides_logs for sign in method.signs.values()):
        what += ", beyond those that the source hides" if hidden else " but the source's"
    if len(rates(method)) > 1:
        return f"The rates are proved{where}, and hide {what}."
    return f"The rate is proved{where}, and hides {what}."


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _title(statement: Statement) -> str:
    return f"{statement.title} ({statement.source})" if statement.source else statement.title


def _heading(method: Method) -> str:
    return f"{method.name} ({method.source})"


def _shared_assumptions(statement: Statement) -> list[str]:
    methods = [method for method in statement.methods.values() if not method.unavailable]
    lines = methods[0].assumptions if methods else ()
    return [line for line in lines if all(line in method.assumptions for method in methods)]


def _remarks(method: Method) -> list[str]:
    if method.unavailable:
        return [f"No answer: {method.unavailable}."]
    remarks = [method.caveat] if method.caveat else []
    remarks += [f"{name} is a lower bound." for name in method.outputs if name in method.lower]
    if method.is_solvable and not method.has_closed_form:
        size, target = method.roles.reserved
        remarks.append(f"{size} is the least integer at which the bound is at most {target}.")
    return remarks


def _section(
    statement: Statement, method: Method, prose: Callable[[str], str], display: str
) -> list[str]:
    """A method's sentences, its conditions and its displayed formulas."""
    shared, notation = _shared_assumptions(statement), method.notation
    own = [line for line in method.assumptions if line not in shared]
    blocks = [prose(line) for line in (*_remarks(method), *own)]
    if method.unavailable:
        return blocks
    if needed := dict.fromkeys(f"${to_latex(r.condition, notation)}$" for r in method.requires):
        blocks.append(f"It requires {', '.join(needed)}.")
    rows = [f"{to_latex(a, notation)} &= {to_latex(b, notation)}" for a, b in equations(method)]
    for name, rate in rates(method).items():
        sign = order_sign(method, name)[1]
        rows.append(rf"{name_to_latex(name)} &= {sign}\left({to_latex(rate, notation)}\right)")
    blocks.append(display % " \\\\\n".join(rows))
    if rates(method):
        blocks.append(_about_rates(method, lambda node: f"${to_latex(node, notation)}$"))
    return blocks
