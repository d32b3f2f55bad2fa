"""The points of an interval, which occur only inside proofs."""

from .record import Record

RECORDS = {
    "between": Record(r"\operatorname{between}\left(□, □, □\right)"),
    "beyond": Record(r"\operatorname{beyond}\left(□, □\right)"),
}
