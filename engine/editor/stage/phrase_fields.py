"""What a form edits of a phrase: its verb, and each of its arguments."""

from collections.abc import Callable, Mapping

from engine.editor.bindings import Binding, bind_text
from engine.editor.stage.completions import Completions
from engine.editor.stage.phrases import Phrase
from engine.sim.script.verbs import Parameter, Takes, Verb


def bind_phrase(
    read: Callable[[], Phrase],
    write: Callable[[Phrase], object],
    verbs: Mapping[str, Verb],
    completions: Callable[[], Completions | None],
) -> list[Binding]:
    """They hold for as long as the verb is the same. Another verb starts with example arguments."""

    def set_verb(name: str) -> None:
        write(offered.example(verbs[name]) if (offered := completions()) else Phrase(verbs[name]))

    def argument(index: int, parameter: Parameter) -> Binding:
        def set_text(text: str) -> None:
            slots = read().slots
            slots[index] = text
            if text or parameter.optional:  # or the later arguments would move up into its place
                write(Phrase(verb, tuple(filter(None, slots))))

        def offers() -> list[str]:
            return offered.offers(verb, parameter, read().slots[:index]) if (offered := completions()) else []

        return bind_text(
            parameter.name,
            f"{parameter.takes.value.capitalize()}.",
            lambda: read().slots[index],
            set_text,
            offers,
            is_open=parameter.optional or parameter.takes is not Takes.CHOICE,
            placeholder="optional" if parameter.optional else "",
        )

    verb, helps = read().verb, {name: each.help for name, each in verbs.items()}
    what = bind_text("what", verb.help, lambda: verb.name, set_verb, lambda: helps, is_open=False)
    return [what, *(argument(index, parameter) for index, parameter in enumerate(verb.parameters))]
