"""Saved exercises and tables of judgements. The files of version 1 have to open for ever."""

import json
import math
from pathlib import Path

import pytest

from priors.elicitation.exercise import Exercise, read_exercise, write_exercise
from priors.elicitation.experts import Chips, Expert, Question
from priors.elicitation.table import read_judgements
from priors.errors import InputError

SAMPLES = Path(__file__).parent / "exercises"
GROUP = (SAMPLES / "version-1-group.json").read_text("utf-8")
HOLDS = {
    "version-1-group.json": Exercise(
        Question("the share who respond", "%", 0, 100),
        (
            Expert("Expert Ä", ((0.25, 25), (0.5, 30.5), (0.75, 40)), family="Beta", weight=2),
            Expert("Expert B", chips=Chips((0, 3, 9, 6, 2), 10, 60)),
            Expert("Expert C", ((0.1, 50), (0.9, 45)), weight=0.5),
        ),
        Expert("", ((0.5, 35),)),
        "Beta",
    ),
    "version-1-chips.json": Exercise(
        Question("the mean stay", "days", 2, math.inf, "roulette", bins=6, grid_high=14),
        own=Expert("", chips=Chips((1, 6, 7, 4, 1, 1), 2, 14), family="Gamma"),
    ),
}


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_sample_holds_what_it_should_and_is_written_back_the_same(path):
    exercise = read_exercise(path.read_bytes())
    assert exercise == HOLDS[path.name]
    assert json.loads(write_exercise(exercise)) == json.loads(path.read_bytes())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_notepad_saves_it(encoding):
    assert read_exercise(GROUP.replace("\n", "\r\n").encode(encoding)) == HOLDS["version-1-group.json"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "of version 2"),
        ("priors elicitation", "other", "not a saved exercise"),
        ('"upper"', '"uper"', "“uper” is not a known field"),
        ('"upper": 100.0', '"upper": -1', "“lower” must be below"),
        ('"weight": 2.0', '"weight": -2', "expert 1: “weight” must be zero or positive"),
        ('"weight": 2.0', '"weight": 2, "weight": 3', "“weight” twice"),
        ("30.5", '"30,5"', "a quantile of expert 1, “value” must be a number"),
        ("30.5", "NaN", "finite"),
        ("0.75,", "75,", "between 0 and 1"),
        ("3, 9,", "3.5, 9,", "whole number"),
        ('"Beta"\n}', '"Beta"', "damaged at line"),
    ],
)
def test_a_fault_is_named(old, new, words):
    with pytest.raises(InputError, match=words):
        read_exercise(GROUP.replace(old, new, 1))


@pytest.mark.parametrize(
    "table",
    [
        "expert,25%,50%,75%,weight\nA,25,30.5,40,2\nB,10,20,35,1",
        "Round 1\n\nName;Lower quartile;Median;Upper quartile;Weight\nA;25;30,5;40;2\n\nB;10;20;35;1\n",
        "Name\tW\tQ3\tQ1\tQ2\tnotes\nA\t2\t40\t25\t30.5\tsure\nB\t1\t35\t10\t20\t",
        "expert,0.25,0.5,0.75,weight\nA,25,30.5,40,2\nB,10,20,35,1",
        "who,q25,P50,75th percentile,w\nA,25,30.5,40,2\nB,10,20,35,1",
        "probability,A,B\n0.25,25,10\n0.5,30.5,20\n0.75,40,35\nweight,2,1",
        "A,probability,B,note\n25,2.5E-01,10,low\n30.5,0.5,20,mid\n40,0.75,35,high\n2,weight,1,",
        ",A,B\n25%,25,10\nmedian,30.5,20\n75%,40,35\nWeight,2,1",
        "expert,chance,value,weight\nA,25%,25,2\n,50%,30.5,\n,75%,40,\nB,75%,35,1\nb.,25%,10,1\nB,50%,20,1",
        "expert, 25%, median, 75%, weight\nA, 25, 30.5, 40, 2\nB, 10, 20, 35, 1",
        "expert; 25%; median; 75%; weight\nA; 25; 30,5; 40; 2\nB; 10; 20; 35; 1",
    ],
)
def test_every_layout_gives_the_same_experts(table):
    assert read_judgements(table.encode()) == [
        Expert("A", ((0.25, 25), (0.5, 30.5), (0.75, 40)), weight=2),
        Expert("B", ((0.25, 10), (0.5, 20), (0.75, 35))),
    ]


def test_numbered_experts_an_empty_cell_and_a_contradiction():
    assert read_judgements(b"expert,5,50,95\n1,3,,9\n2,8,6,7") == [
        Expert("1", ((0.05, 3), (0.95, 9))),
        Expert("2", ((0.05, 8), (0.5, 6), (0.95, 7))),
    ]


def test_a_chance_of_1_is_not_taken_for_1_per_cent_among_probabilities():
    assert read_judgements(b"p,A\n1,3\n50,5\n99,9")[0].quantiles[0] == (0.01, 3)
    with pytest.raises(InputError, match="“1” is not a chance"):
        read_judgements(b"p,A\n0.25,3\n0.5,5\n1,9")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("A,25,30,40\nB,10,20,35", "no header"),
        ("expert,low,median,high\nA,1,2,3", "column “low”"),
        ("expert,25%,median,75%\nA,1,2x,3\nB,1,2,3", "Row 2, column “median”"),
        ("expert,25%,75%\nA,1,3\nB,3,5\nMean,2,4", "“Mean” looks like a summary"),
        ("expert,25%,median,weight\nA,1,2,60%\nB,1,2,40", "all the weights as percentages"),
        ("expert\t25%\t50%\nA\t1,000\t2,500", "could be 1000 or 1. Write thousands with no separator"),
        ("expert,50%,median\nA,1,2", "two answers for the same chance"),
        ("expert,25%,median,weight\nA,1,2,\nB,1,2,1", "A needs a weight"),
        ("expert,25%,median\n" + "A,1,2\n" * 101, "limit is 100"),
    ],
)
def test_a_table_that_is_not_clear_is_refused(table, words):
    with pytest.raises(InputError, match=words):
        read_judgements(table.encode())


@pytest.mark.parametrize(
    ("headings", "chances"),
    [
        ("q1,q50,q99", [0.01, 0.5, 0.99]),
        ("Q3,median,Q97", [0.03, 0.5, 0.97]),
        ("q1,q2.5,q97.5", [0.01, 0.025, 0.975]),
        ("Q1,median,P95", [0.25, 0.5, 0.95]),
        ("Q1,Q3,q95", [0.25, 0.75, 0.95]),
    ],
)
def test_q1_is_a_percentile_among_percentiles(headings, chances):
    down = "".join(f"\n{label},{value}" for label, value in zip(headings.split(","), (5, 30, 80), strict=True))
    for table in (f"expert,{headings}\nA,5,30,80", f"chance,A{down}"):
        assert read_judgements(table.encode())[0].quantiles == tuple(zip(chances, (5, 30, 80), strict=True))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("expert,quantity,25%,50%\nA,pain,20,30\nA,stay,2,3\nB,pain,25,35", "2 and 3, which differ in “quantity”\\."),
        ("round,expert,25%,50%\nfirst,A,20,30\nfirst,B,2,3\nlast,A,25,35", "2 and 4, which differ in “round”\\."),
        ("expert,round,p,value\nA,first,0.5,30\n,last,0.5,35", "2 and 3, which differ in “round”\\."),
        ("expert,25%,50%\nA,20,30\nA,2,3", "2 and 3\\. "),
    ],
)
def test_an_expert_is_not_pooled_with_themselves(table, words):
    with pytest.raises(InputError, match=f"“A” has .*: rows {words}"):
        read_judgements(table.encode())


@pytest.mark.parametrize(
    "table",
    [
        "expert,25%,50%,weight\nA,20%,30.5%,60%\nB,10%,25%,40%",
        "expert;lower quartile;median;weight\nA;20%;30,5%;60%\nB;10%;25%;40%",
        "expert\t25 %\t50 %\tweight\nA\t20 %\t30.5 %\t0.6\nB\t10 %\t25 %\t0.4",
        "chance,A,B\n25%,20%,10%\n50%,30.5%,25%\nweight,60%,40%",
        "expert,chance,value,weight\nA,25%,20%,60%\nA,50%,30.5%,\nB,25%,10%,40%\nB,50%,25%,40%",
    ],
)
def test_cells_may_be_percentages(table):
    assert read_judgements(table.encode()) == [
        Expert("A", ((0.25, 20), (0.5, 30.5)), weight=0.6),
        Expert("B", ((0.25, 10), (0.5, 25)), weight=0.4),
    ]
    assert read_judgements(table.encode(), shares=True)[0] == Expert("A", ((0.25, 0.2), (0.5, 0.305)), weight=0.6)
