"""What a column's heading suggests that it holds.

A pattern has to match the whole heading, since a wrong guess gives a plausible wrong answer: “mean age” is no
estimate, and “1/SE” no standard error. Patterns are for the form that `plain` gives.
"""

import re
import unicodedata

LONGEST = 200  # characters

#: The words for each measure. Fisher's z and the log odds are already on the scale that is pooled.
MEASURE_WORDS = {
    "OR": "a?or|odds ?ratios?",
    "RR": "a?rr|risk ?ratios?|relative risks?|relatives risiko",
    "HR": "a?hr|hazard ?ratios?",
    "RD": "rd|risk diff(erence)?",
    "SMD": "smd|(std|standardi[sz]ed) (mean diff(erence)?|diff in means)|(hedges|cohen) ?(s )?[gd]|[gd]",
    "MD": "w?md|(weighted )?mean diff(erence)?|diff(erence)? in means",
    "ZCOR": "fisher ?(s )?z|zcor|zr|es z",
    "PLO": "plo|logit( event rate)?|log ?odds",
}
QUALIFIER = "((un)?adjusted |adj |crude |a |peto |mh )?"
RATIO_WORDS = "|".join([*(MEASURE_WORDS[key] for key in ("OR", "RR", "HR")), "irr|smr|sir|((incidence )?rate )?ratio"])
RATIO = f"{QUALIFIER}({RATIO_WORDS})|exp (b|coef|beta)"
LOG = rf"(log|ln|l)( of)? ?({RATIO_WORDS}|es|effect|ro?m)"
#: Headings that programs keep for the number that is pooled. They come before any other.
POOLED = "yi|te|meta es|giv mean"
DIFFERENCE = "|".join([*(MEASURE_WORDS[key] for key in ("RD", "SMD", "MD", "ZCOR", "PLO")), "diff(erence)?", LOG])
#: Words that do not say which measure it is.
UNNAMED_ESTIMATE = (
    "es|est|(point |effect )?estimates?|(observed |treatment )?effects? ?(sizes?)?|effekt(stärke|schätzer)?|schätzer"
)
ESTIMATE = f"{POOLED}|{DIFFERENCE}|{UNNAMED_ESTIMATE}|y|coef(f|ficient)?|beta|b"

ERROR = "se|s e|sem|std ?err(or)?s?|standard ?errors?|standardfehler"
DEVIATION = "sd|std ?dev|st ?dev|std|standard deviation|standardabweichung"
LOG_ERROR = rf"({ERROR}|v|var|variance) ?(of )?(log|ln).*|(log|ln).*\b({ERROR})"
#: For each role, the headings that say it outright, and those that are tried if there is none of them.
STANDARD_ERROR = (
    f"sei|sigma|se te|meta se|giv se|{ERROR}",
    rf"(?!.*(inv|squar))(([a-z]+ )*({ERROR})( [a-z]+)*|({ERROR}) ?(of )?(log|ln).*)",
)
VARIANCE = (
    "v|v[igdz]|var|(sampling )?varian(ce|z)|(se|sei|sigma) ?(2|squared)",
    "(vi?|var|variance) [a-z]+( [a-z]+)?|(effect size|es) var(iance)?|(v|var) ?(log|ln).*",
)
AROUND = (
    rf"(\d\d( \d)?|ci|cl|ki|cri|conf|confidence|interval|limit|bound|grenze|meta|of|{RATIO_WORDS}|es|te|yi|smd|md|g|d)"
)
LOWER_WORDS = "lower|low|lo(?!g)|lb|ll|lci|lcl|cil|lwr|l (ci|95)|ci l|l95|llci|untere"
UPPER_WORDS = "upper|upp?|high|hi|ub|ul|uci|ucl|ciu|upr|u (ci|95)|ci u|u95|ulci|obere"
LOWER, UPPER = (
    rf"({AROUND} ?)*({words})( ?{AROUND})*|(q ?)?({quantile})|{ends}"
    for words, quantile, ends in (
        (LOWER_WORDS, "2 5", "ci (start|min)"),
        (UPPER_WORDS, "97 5", "ci (end|max)"),
    )
)
LEVEL = "(meta )?(ci|conf|confidence|interval) ?(level|percent|pct)|level of (ci|confidence)|konfidenzniveau"
#: Ends of something other than a confidence interval.
NO_LIMIT = r".*\b(min\w*|max\w*|q ?[13]|iqr|range|median|quartile|from|to|start|end|year|age|n|pi|predict\w*)\b.*"
OBSERVED_LESS_EXPECTED = "o ?m? ?e"

CORRELATION = "ri?|(pearson (s )?)?(r|corr?|correlation)( coefficient| r)?|rho|korrelation"
PROPORTION = r"(.* )?(prevalence|proportion|prop|sensitivity|specificity|event rate|prävalenz|anteil)"
SIZE = "ni?|total|(sample|group) ?size( n)?|(n|total) (total|n)|participants|patients|subjects|gesamt"
EVENTS = "xi?|r|y|(n |number of )?(events?|cases|successes|responders|deaths?|positives?)|ereignisse"
ARM = "treat(ment)?|trt|arm|group|grp|dose|int(ervention)?|condition|(study|treatment) (arm|group)|gruppe"

STUDY = (
    "(meta )?study ?(lab(el)?|names?|id|or subgroup)?|studlab|slab|label|studies|studie|trial( name| id)?"
    "|(first )?authors?( ?(name|year))?|autor(en)?|names?|source|reference|citation|acronym|school"
)
YEAR = "(study |pub(lication)? ?)?year( of study)?|jahr"

RESPONSE = (
    "y|outcome|response|target|status|success(es)?|(n ?)?(events?|cases|deaths?|dead)|died|survived|responders|counts?"
)
TRIALS = "(n ?)?trials"
GROUP_SIZE = "ni?|m|(n ?|number )?(totals?|tested|exposed|subjects|patients|animals)|(sample |group )?size|gesamt"
FAILURES = "(n ?)?(failures|controls|non ?(events|cases|responders)|alive)"
#: An empty heading is how R and pandas write their row names.
IDENTIFIER = "|(.* )?id|index|row( ?names?)?|unnamed 0|obs|subject|patient|study|trial"

USUAL = re.compile(
    "|".join([ESTIMATE, RATIO, STANDARD_ERROR[0], VARIANCE[0], LOWER, UPPER, SIZE, EVENTS, STUDY, RESPONSE, "mean|sd"])
)


def plain(heading: str) -> str:
    """Lower-case words: “seTE” gives “se te”, and “Dose (mg)” gives “dose”. A remark about logs is kept."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading[:LONGEST])).casefold()
    bare = re.sub(r"(?<=.)(?<!log)(?<!ln)(?<!exp)(?<!log )\((?!log|ln)[^()]*\)", " ", spaced)
    return " ".join(re.findall(r"[^\W_]+", bare)[:12])


def is_usual(heading: str) -> bool:
    return bool(USUAL.fullmatch(plain(heading)))


def measure_named(heading: str) -> str | None:
    """The measure that a plain heading names, or names the log of."""
    named = (
        key for key, words in MEASURE_WORDS.items() if re.fullmatch(rf"(log ?|ln ?|l)?{QUALIFIER}({words})", heading)
    )
    return next(named, None)
