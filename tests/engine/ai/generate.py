"""Random behaviours that load, in the shorthand of `bench.document`."""

from engine.ai import grammar

PRELUDE = "key n 0; key on false; key spot 1 0 1; route r { point 0 0 0; point 2 0 0; point 2 0 2 }"
OPERANDS = (*grammar.BUILT_IN_KEYS, "n", "on", "spot", "made", "nope", "Foe.hp", "Foe.post.y", "Game.phase")
PLACES = ("target", "targetPosition", "lastSeen", "heardAt", "self", "spot", "Foe.post", "n", "nope")
VALUES = ("0", "1", "2", "0.1", "true", "false", "2 0 0", "0 0 0")
TIMES = ("0", "0.02", "0.05", "0.1", "-1")


def behaviour(random):
    if random.random() < 0.5:
        return f"{PRELUDE}; tree {{ {node(random, 4)} }}"
    names = "abcd"[: random.randint(1, 4)]
    states = "; ".join(state(random, name, names) for name in names)
    return f"{PRELUDE}; machine {{ initial {random.choice(names)}; {states} }}"


def state(random, name, names):
    parts = [node(random, 2) for _ in range(random.randint(0, 2))]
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


def node(random, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice([check, check, instant, mover, mover, wait, wait])(random)
    kind = random.choice(
        [kind for kind in grammar.KINDS if kind.has_children] + [grammar.SELECTOR, grammar.STEPS]
    )
    head = kind.spelt(random.choice(list(grammar.Dialect)))
    if kind.family is grammar.Family.COMPOSITE:
        policy = some(random, "policy one") if kind is grammar.PARALLEL else []
        return block(head, [node(random, depth - 1) for _ in range(random.randint(1, 4))] + policy)
    amount = random.choice("0123" if kind is grammar.REPEAT else TIMES) if kind.amount else ""
    return block(f"{head} {amount}", [node(random, depth - 1)])


def wait(random):
    return f"wait {random.choice(TIMES)}" if random.random() < 0.95 else "action later"


def check(random):
    operand = random.choice(OPERANDS + ("on", "sees", "n") * 4)
    if random.random() < 0.4:
        return f"check {operand}"
    return f"check {operand} {random.choice(list(grammar.OPERATORS))} {random.choice(VALUES * 4 + OPERANDS)}"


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
