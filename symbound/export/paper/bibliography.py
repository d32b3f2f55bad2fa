r"""The sources of cited results, as `\cite` commands and BibTeX entries."""

import re

from symbound.export.prose import text
from symbound.steps import Step

from .references import slug, unique

HEADER = "% Written by symbound"
_TYPES = {"journal": "article", "booktitle": "inproceedings", "school": "phdthesis", "publisher": "book"}


class Bibliography:
    def __init__(self) -> None:
        self._keys: dict[object, str] = {}
        self._cited: dict[str, Step] = {}
        self._taken: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._cited)

    def cite(self, step: Step, prefix: str) -> str:
        """Results from one source share its entry. A key that is made up here has the prefix of the labels."""
        key, fields = step.citation
        source = key or fields or step.verdict.message.strip()
        if not source:
            return ""
        if source not in self._keys:
            words = dict(fields).get("author") or step.verdict.message
            year = re.search(r"\b(1[6-9]|20)[0-9]{2}\b", dict(fields).get("year") or step.verdict.message)
            self._keys[source] = key or unique(f"{prefix}:{slug(words, 1)}{year[0] if year else ''}", self._taken)
            self._cited[self._keys[source]] = step
        return rf"\cite{{{self._keys[source]}}}"

    def bibtex(self, beside_hosts: bool = False) -> str:
        """With `beside_hosts`, a result that has a key and no fields is left to the author's own .bib."""
        own = {
            key: s for key, s in self._cited.items() if not (beside_hosts and s.citation.key and not s.citation.fields)
        }
        return "\n".join([f"{HEADER}.\n", *(_entry(key, step) for key, step in own.items())])

    def inline(self) -> str:
        """For a document that must stand without a .bib."""
        items = "".join(f"\\bibitem{{{key}}} {_source(step)}.\n" for key, step in self._cited.items())
        return f"\\begin{{thebibliography}}{{99}}\n{items}\\end{{thebibliography}}"


def _source(step: Step) -> str:
    return text(step.verdict.message.strip(" .") or ", ".join(value for _, value in step.citation.fields) or step.name)


def _entry(key: str, step: Step) -> str:
    fields = {name: _value(name, value) for name, value in step.citation.fields}
    if not fields:
        fields = {"howpublished": _balanced(_source(step))}
    if "author" not in fields:
        fields["key"] = slug(step.verdict.message or step.name, 1).title() or "Source"  # what BibTeX then sorts by
    kind = next((kind for name, kind in _TYPES.items() if name in fields), "misc")
    return f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items()) + "}\n"


def _value(name: str, plain: str) -> str:
    value = _balanced(text(plain))
    if name in ("author", "editor"):  # BibTeX takes a letter with an accent as one only if it stands in braces
        value = re.sub(r"\\(?:[A-Za-z]{1,2}\{[A-Za-z]?\}|[^A-Za-z]\{[A-Za-z]\})", r"{\g<0>}", value)
        return value if all(one.count(",") <= 1 for one in value.split(" and ")) else f"{{{value}}}"
    return f"{{{value}}}" if name == "title" else value  # or its capitals would be lowered


def _balanced(latex: str) -> str:
    """BibTeX counts braces even after a backslash."""
    return latex.replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")
