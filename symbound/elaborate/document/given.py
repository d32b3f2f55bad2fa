"""The user's hypotheses: from the command line, and from comments in the document."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.hypotheses.statements import statements
from symbound.elaborate.hypotheses.together import dimension_names
from symbound.elaborate.reading import BadHypothesis
from symbound.errors import InputError, Unread
from symbound.syntax.formulas import Formula
from symbound.syntax.iterates import as_iterates, read_as_iterates
from symbound.syntax.usage import value_name


def assuming(env: Environment, places: Mapping[Formula, str], ahead: Sequence[Formula], part: int) -> Environment:
    """A hypothesis that cannot be read is an error, since every verdict might depend on it."""
    iterates = read_as_iterates(ahead)
    places = {as_iterates(hypothesis, iterates): place for hypothesis, place in places.items()}
    hypotheses = list(places)
    for hypothesis in hypotheses:
        with suppress(Unread):
            env = _redeclaring(env, hypothesis, part)
    try:
        scope, premises = env.scope.given(hypotheses, ahead)
    except Unread as error:
        blamed = error.hypothesis if isinstance(error, BadHypothesis) else None
        raise InputError(f"{places[blamed or hypotheses[0]]}: {error}") from None
    stated = env.stated.union(dimension_names(hypotheses), *(hypothesis.mentions for hypothesis in hypotheses))
    return replace(env, scope=scope, knowledge=env.knowledge.assuming(premises), stated=stated)


def _redeclaring(env: Environment, hypothesis: Formula, part: int) -> Environment:
    """A comment starts a letter afresh if it gives it another shape, or if another section had defined it."""
    for statement in statements(hypothesis):
        if statement.sign.text == r"\in" and (name := value_name(statement.left)):
            meaning = env.meanings.get(name)
            value = meaning.body if meaning else env.scope.value(name) if env.scope.is_declared(name) else None
            is_reshaped = value and statement.space and statement.space.shape != value.shape
            if is_reshaped or (meaning and meaning.statement.part != part):
                env = env.forgetting(name)
    return env
