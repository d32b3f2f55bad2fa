"""Where a definition ends: with its case, at an assignment, or where the text takes its letter up afresh."""

from dataclasses import replace

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.survey import Survey
from symbound.outline.scopes import Reach, reach
from symbound.outline.statements import Note, Statement
from symbound.prose.cues import has_left_the_case
from symbound.prose.letters import Said


def before(env: Environment, statement: Statement, previous: Statement | None) -> Environment:
    """`previous` is the last statement that was displayed."""
    for name in env.in_a_case if not statement.is_inline else ():
        if name in env.meanings and _has_left(env.meanings[name].statement, statement, previous):
            env = env.ending(name)
    if (place := (statement.part, statement.display.setting.blocks)) != env.place:
        env = replace(env, place=place).without(
            [name for name, one in env.meanings.items() if reach(one.statement, statement) < Reach.FIRM]
        )
    return env


def _has_left(case: Statement, statement: Statement, previous: Statement | None) -> bool:
    if statement.display is case.display or (previous and previous.display is statement.display):
        return False
    blocks = case.display.setting.blocks
    if statement.part != case.part or statement.display.setting.blocks[: len(blocks)] != blocks:
        return True
    last = case if previous is None or previous.position < case.position else previous
    return has_left_the_case(case.display, last.display, statement.display)


def after(env: Environment, statement: Statement, survey: Survey) -> Environment:
    """The environment after a statement that was not proved, and defined nothing."""
    head = statement.link.left.head
    if head and (statement.is_assignment or survey.changes_variables(statement, env.scope.parameters(head.name))):
        return env.ending(head.name)
    if head and _is_another_formula(env, statement, head.name):
        return env.ending(head.name)
    is_update = statement.link.relation == "=" and [one.kind for one in statement.link.left.lexemes[-1:]] == ["SIGN"]
    return env.ending(statement.link.left.lexemes[0].text) if is_update else env  # u += 1


def _is_another_formula(env: Environment, statement: Statement, name: str) -> bool:
    """A lone equation for a defined name, with a letter that is new to it, may be a variant of it."""
    link, meaning = statement.link, env.meanings.get(name)
    is_lone = link.relation == "=" and statement.chain is not None and len(statement.chain.links) == 1
    if not (meaning and is_lone) or link.continues or statement.is_supposed or statement.references or link.right.fault:
        return False
    own = {*meaning.statement.formula.mentions, *env.meanings, *link.left.mentions, *link.right.usage.indices}
    return any(letter not in own for letter in link.right.usage.bare)


def after_note(env: Environment, note: Note) -> Environment:
    meaning = env.meanings.get(note.annotation.name)
    is_anew = note.annotation.said is Said.ARBITRARY or (
        meaning and note.introduces and meaning.statement.part != note.part
    )
    is_released = meaning and is_anew and meaning.statement.display is not note.display
    return env.forgetting(note.annotation.name) if is_released else env
