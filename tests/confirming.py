"""Whether the last row of a text is proved, or follows from others."""

from symbound.documents import check_text


def is_confirmed(text):
    verdict = check_text(text).steps[-1].verdict
    return bool(verdict.certificate or verdict.follows_from)
