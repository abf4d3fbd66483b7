"""Every program that differs from a function by one small change, such as a student might make."""

import ast

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv]
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
ALIKE = [
    {"floor", "ceil", "round", "trunc"},
    {"sum", "mean", "max", "min", "median", "prod"},
    {"log", "log2", "log10", "exp", "sqrt"},
    {"sort", "unique", "flip"},
    {"inv", "det"},
]
WRAPPERS = ["abs({})", "-({})", "({}) + 1", "({}) - 1", "({})[1:]", "({})[:-1]", "np.sort({})"]
WRAPPERS += ["np.unique({})", "np.round({}, 3)", "np.floor({})"]


def replacements(node, names):
    """Yield the expressions that could stand where this one does."""
    yield from (ast.parse(form.format(ast.unparse(node))).body[0].value for form in WRAPPERS)
    match node:
        case ast.BinOp(left, operator, right):
            yield from [left, right, ast.BinOp(right, operator, left)]
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS)
        case ast.Compare(left, _, others):
            yield from (ast.Compare(left, [other()], others) for other in COMPARISONS)
        case ast.Call(_, arguments):
            yield from arguments
        case ast.Name(name) if name in names:
            yield from map(ast.Name, names)
            yield from map(ast.Constant, [0, 1, 2])
        case ast.Attribute(owner, name):
            for group in (group for group in ALIKE if name in group):
                yield from (ast.Attribute(owner, other) for other in group)


def mutants(source):
    tree = ast.parse(source)
    parts = list(ast.walk(tree))
    names = {part.arg for part in parts if isinstance(part, ast.arg)}
    names |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    found = set()
    for parent, field in ((part, field) for part in parts for field in part._fields):
        held = getattr(parent, field, None)
        children = held if isinstance(held, list) else [held]
        for place, child in enumerate(children):
            for new in replacements(child, names) if can_change(child) else []:
                changed = [*children[:place], new, *children[place + 1 :]]
                setattr(parent, field, changed if isinstance(held, list) else new)
                found.add(ast.unparse(tree))
        setattr(parent, field, held)
    return sorted(found - {ast.unparse(tree)})


def can_change(node):
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
    return is_read and isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Tuple)
