"""The options of `symbound bound`. Nothing heavy is imported before `run`."""

import argparse
import json
import math
import re
import sys
from fractions import Fraction
from typing import Any

from symbound.bounds.decimals import as_text, exact, rounded
from symbound.bounds.limits import MAX_EXACT_SWEEP
from symbound.bounds.spelling import command_line
from symbound.cli.streams import progress_bar, reader_may_leave
from symbound.errors import InputError
from symbound.files import check_output, write_atomically

_FILES = ("hessian", "noise", "gradients", "minimum", "prior_mean")
_SWEPT = ("damping", "prior_std", "batch_size", "lr")
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}
_PASSED_ON = ("samples", "delta", "damping_on", "empirical_risk", "discrete", "distance")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group(
        "the model", "A file is .npy, .npz (FILE:NAME picks an array), Matrix Market or CSV. One column is a diagonal."
    )
    model.add_argument("--hessian", metavar="FILE", required=True, help="A, the Hessian of the risk at the minimum")
    noise = model.add_mutually_exclusive_group(required=True)
    noise.add_argument("--noise", metavar="FILE", help="C, the covariance of one example's gradient")
    noise.add_argument("--gradients", metavar="FILE", help="in place of C, a row of gradient for each example")
    model.add_argument("--damping", metavar="X", **_SEVERAL, help="add X times the identity to A and C; may be swept")
    model.add_argument("--damping-on", choices=("both", "hessian", "noise"), default="both", help="or to one of them")
    model.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark, where a file leaves it open")

    run = parser.add_argument_group(
        "the training run", "Several values make a sweep: 16,32,64, or 0.01:1:20 for 20 values in equal ratios."
    )
    run.add_argument("--lr", metavar="X", **_SEVERAL, required=True, help="η, the learning rate")
    run.add_argument("--batch-size", metavar="N", **_SEVERAL, required=True, help="|S|")
    run.add_argument("--samples", metavar="N", help="the size of the training set (default: the rows of --gradients)")
    run.add_argument("--delta", metavar="X", required=True, help="δ, the probability that a bound fails")

    ours = parser.add_argument_group("beyond the paper")
    ours.add_argument(
        "--empirical-risk",
        metavar="X",
        help="the empirical risk of the posterior Q, a Gaussian round the weights, and not the trained model's: "
        "add the bounds on Q's risk, by PAC-Bayes-kl too",
    )
    ours.add_argument("--discrete", action="store_true", help="add the bounds for SGD in discrete time")
    ours.add_argument("--distance", metavar="X", help="‖θ* − θ₀‖: add the bounds for a fixed prior N(θ₀, σ²I)")
    ours.add_argument("--minimum", metavar="FILE", help="θ*, in place of --distance")
    ours.add_argument("--prior-mean", metavar="FILE", help="θ₀ (default: the origin)")
    ours.add_argument("--prior-std", metavar="X", **_SEVERAL, help="σ (default: 1). The values of a sweep share δ")

    output = parser.add_argument_group("output")
    output.add_argument("--digits", metavar="N", help="take decimals exactly, and print N digits that are all right")
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--csv", metavar="FILE", nargs="?", const="-", help="write a row for each setting, or print it")
    output.add_argument("--plot", metavar="FILE", help="draw the sweep as .png, .svg or .pdf")


@command_line()
def run(args: argparse.Namespace) -> int:
    options = {name: getattr(args, name) for name in (*_FILES, *_PASSED_ON, "digits", "decimal")}
    for name in _SWEPT:
        if words := getattr(args, name):
            options[name] = _sweep(words, "--" + name.replace("_", "-"), whole=name == "batch_size")
    if args.json and args.csv == "-":
        raise InputError("--json and --csv would both print; give --csv a file")
    inputs = [name for role in _FILES if options[role] for name in (options[role], options[role].rpartition(":")[0])]
    for path in (args.plot, args.csv != "-" and args.csv):
        if path:
            check_output(path, inputs)
    if args.plot:
        from symbound.bounds import plot

        plot.check_request(args.plot, any(isinstance(options.get(name), list) for name in _SWEPT))

    from symbound.bounds.api import bound

    with progress_bar("Reading gradients" if args.gradients and not args.empirical_risk else "Evaluating") as progress:
        result = bound(**options, progress=progress)
    if args.plot:
        write_atomically(args.plot, plot.rendered(result.plot(), args.plot))
    if args.csv and args.csv != "-":
        write_atomically(args.csv, result.to_csv())
    with reader_may_leave():
        if args.csv == "-":
            sys.stderr.writelines(notice + "\n" for notice in result.notices)
            print(result.to_csv(), end="")
        else:
            print(json.dumps(result.to_json(), indent=1) if args.json else result)
    return 0


def _sweep(words: list[str], option: str, whole: bool = False) -> Any:
    """One value, or a list of them. Each stays text, to be checked and read exactly as any other number is."""
    values: list[str] = []
    for word in words:
        if re.search(r"^0,\d+$|,0\d", word):
            raise InputError(f"{option} {word}: a comma separates the values of a sweep. Write 0.5 and 1024 like so")
        for item in filter(None, word.split(",")):
            values += _range(item, option, whole) if ":" in item else [item]
    return values[0] if len(values) == 1 else values


def _range(item: str, option: str, whole: bool) -> list[str]:
    """LOW:HIGH:COUNT, in equal ratios. The values between the ends are rounded, so that they can be typed again."""
    parts = item.split(":")
    low, high, count = (exact(part, option) for part in parts) if len(parts) == 3 else (Fraction(0),) * 3
    if not (1e-150 < low < high < 1e150 and count % 1 == 0 and 2 <= count <= MAX_EXACT_SWEEP):
        raise InputError(
            f"{option} {item}: a range is LOW:HIGH:COUNT, with 0 < LOW < HIGH and 2 to {MAX_EXACT_SWEEP:,} values"
        )
    step = math.log(high / low) / (int(count) - 1)
    digits = max(3, 2 - math.floor(math.log10(step or 1e-17)))
    inner = (low * Fraction(math.exp(step * n)) for n in range(1, int(count) - 1))
    values = [low, *(Fraction(round(value) if whole else rounded(value, digits)) for value in inner), high]
    return [as_text(value) for value in dict.fromkeys(values)]
