"""Random behaviours that load, in the shorthand of `bench.document`."""

from engine.ai import grammar
from engine.ai.terms import BUILT_IN_KEYS, CURVES, OPERATORS, Dialect, Family

PRELUDE = "key n 0; key on false; key spot 1 0 1; route r { point 0 0 0; point 2 0 0; point 2 0 2 }"
OPERANDS = (*BUILT_IN_KEYS, "n", "on", "spot", "made", "nope", "Foe.hp", "Foe.post.y", "Game.phase")
PLACES = ("target", "targetPosition", "lastSeen", "heardAt", "self", "spot", "Foe.post", "n", "nope")
VALUES = ("0", "1", "2", "0.1", "true", "false", "2 0 0", "0 0 0")
TIMES = ("0", "0.02", "0.05", "0.1", "-1")


def behaviour(random, uses=()):
    """`uses` are the paths of trees that it may use."""
    if random.random() < 0.5:
        return tree(random, 4, uses)
    names = "abcd"[: random.randint(1, 4)]
    states = "; ".join(state(random, name, names, uses) for name in names)
    return f"{PRELUDE}; machine {{ initial {random.choice(names)}; {states} }}"


def tree(random, depth, uses=()):
    return f"{PRELUDE}; tree {{ {node(random, depth, uses)} }}"


def state(random, name, names, uses=()):
    parts = [node(random, 2, uses) for _ in range(random.randint(0, 2))]
    parts += [
        f"{random.choice(['enter', 'exit'])} {{ {instant(random)} }}" for _ in range(random.randint(0, 3))
    ]
    for _ in range(random.randint(0, 3)):
        lines = [check(random) for _ in range(random.randint(0, 2))] + some(
            random, f"after {random.choice(TIMES)}"
        )
        parts.append(block(f"to {random.choice(names)}", lines))
    random.shuffle(parts)
    return block(f"state {name}", parts)


def node(random, depth, uses=()):
    if uses and random.random() < 0.08:
        return f'use "{random.choice(uses)}"'
    if depth == 0 or random.random() < 0.15:
        return random.choice([check, check, instant, mover, mover, wait, wait, action])(random)
    parents = [kind for kind in grammar.KINDS if kind.has_children and not kind.inside]
    kind = random.choice([*parents, grammar.SELECTOR, grammar.STEPS])
    head = kind.spelt(random.choice(list(Dialect)))
    if kind is grammar.UTILITY:
        options = [option(random, name, depth - 1, uses) for name in "abc"[: random.randint(1, 3)]]
        return block(head, some(random, f"inertia {random.choice(['0.2', '-0.3'])}") + options)
    if kind.family is Family.COMPOSITE:
        policy = some(random, "policy one") if kind is grammar.PARALLEL else []
        return block(head, [node(random, depth - 1, uses) for _ in range(random.randint(1, 4))] + policy)
    amount = random.choice("0123" if kind is grammar.REPEAT else TIMES) if kind.amount else ""
    return block(f"{head} {amount}", [node(random, depth - 1, uses)])


def option(random, name, depth, uses):
    lines = [score(random) for _ in range(random.randint(1, 2))]
    lines += [node(random, depth, uses) for _ in range(random.randint(1, 2))]
    random.shuffle(lines)
    return block(f"option {name}", lines)


def score(random):
    if random.random() < 0.3:
        return f"score {random.choice(['0.4', '0.4', '2', '0', '-1'])}"
    operand = random.choice(OPERANDS + ("on", "n", "Foe.hp", "Game.phase", "elapsed") * 6)
    span = random.choice(["0 1", "0 3", "2 0", "1 1", "-1 0.5"])
    return f"score {operand} {random.choice(list(CURVES))} {span}"


def action(random):
    return f"action {random.choice(['open', 'wave hand'])}"


def wait(random):
    return f"wait {random.choice(TIMES)}"


def check(random):
    operand = random.choice(OPERANDS + ("on", "sees", "n") * 4)
    if random.random() < 0.4:
        return f"check {operand}"
    return f"check {operand} {random.choice(list(OPERATORS))} {random.choice(VALUES * 4 + OPERANDS)}"


def instant(random):
    command = block(f"command {random.choice('xyz')}", some(random, f"cooldown {random.choice(TIMES)}"))
    assignment = f"set {random.choice(['n', 'on', 'spot', 'made'])} {random.choice(VALUES)}"
    return random.choice(["stop", command, command, assignment, assignment])


def mover(random):
    place, pause = random.choice(PLACES), f"wait {random.choice(TIMES)}"
    head, options = random.choice(
        [
            (f"move_to {random.choice([place, '2 0 0'])}", []),
            (f"chase {random.choice([place, ''])}", ["reach 1.5"]),
            (f"flee {random.choice([place, ''])}", ["distance 2"]),
            ("patrol r", [pause, "loop false"]),
            ("wander", [pause, "radius 1"]),
        ]
    )
    speed = f"speed {random.choice(['2', 'n', 'Foe.hp', 'nope'])}"
    return block(head, [option for option in (*options, speed) if random.random() < 0.5])


def some(random, line):
    return [line] if random.random() < 0.5 else []


def block(head, lines):
    return f"{head} {{ {'; '.join(lines)} }}" if lines else head
