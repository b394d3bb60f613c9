"""What a column's heading says that it holds.

A pattern has to match the whole heading, since a wrong guess gives a plausible wrong answer: “mean age” is no
estimate, and “1/SE” no standard error. Patterns are for the form that `plain` gives.
"""

import re
import unicodedata

RATIO = "or|rr|hr|irr|(odds|risk|rate|hazard) ratio|relative risk"
ERROR = "se|s e|sem|std ?err(or)?s?|standard ?errors?"

ESTIMATE = (
    "y|yi|te|es|meta es|giv mean|est|(point |effect )?estimates?|(treatment )?effects?( size)?|coef(f|ficient)?|beta"
    f"|s?md|(std |standardi[sz]ed )?(mean )?diff(erence)?|((hedges|cohen) ?(s )?)?[gd]|(log|ln) ?({RATIO})"
)
LOG_ERROR = rf"({ERROR}) ?(of )?(log|ln).*|(log|ln) .*\b({ERROR})"
STANDARD_ERROR = f"sei|sigma|(?!.*(inv|squar))(([a-z]+ )*({ERROR})( [a-z]+)*|{LOG_ERROR})"
VARIANCE = "v|v[igd]|var( [a-z]+)?|(sampling )?varian(ce|z)|(se|sei|sigma) ?(2|squared)"
LOWER, UPPER = (
    f"((95|ci|conf|meta) )*({words})( ?(95|ci|cl|limit|bound))*"
    for words in ("lower|low|lb|ll|lci|lcl|cil|start|2 5", "upper|high|ub|ul|uci|ucl|ciu|end|97 5")
)

RESPONSE = "y|outcome|response|target|success(es)?|events?|deaths?|died|dead|survived|cases|counts?"
TRIALS, GROUP_SIZE, FAILURES = "(n )?trials", "n|total", "failures"
#: An empty heading is how R and pandas write their row names.
IDENTIFIER = "|(.* )?id|index|row( ?names?)?|unnamed 0|obs|subject|patient|study|trial"


def plain(heading: str) -> str:
    """Lower-case words: “seTE” gives “se te”, and “Dose (mg)” gives “dose”. A remark about logs is kept."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading)).casefold()
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=.)\((?!log|ln)[^()]*\)", " ", spaced)))
