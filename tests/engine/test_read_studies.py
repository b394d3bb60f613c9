"""Each table gives the right studies, or a message that names what is wrong. All the samples are invented."""

# ruff: noqa: E501  (a table is easier to read on one line)

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors.tables.data_sets import crins
from priors.tables.files import read_studies

SAMPLES = Path(__file__).parents[1] / "samples" / "tables"
PLAIN = [0.2, 0.5, -0.1], [0.1, 0.2, 0.15]
LOGS = [-0.6931, 0.6931, -1.3863, 0.1823], [0.3, 0.4, 0.35, 0.2]
FOUR = [-0.6931, 0.6931, 0.1823, -0.2231], [0.3537, 0.3537, 0.2069, 0.2398]
ODDS = [-0.9445, 0.0904, -0.8289], [0.4188, 0.3379, 0.4983]
RISKS = [-0.7985, 0.0776, -0.7075], [0.3590, 0.2903, 0.4307]
DIFFERENCES = [-2, -3, -0.5], [1.1314, 1, 1.0607]


def sample(start):
    return next(SAMPLES.glob(f"{start}*"))


def read(table, *args, **options):
    return read_studies(table.encode() if isinstance(table, str) else table, *args, **options)


def check(studies, expected, atol=6e-5):
    assert_allclose([studies.y, studies.se], expected, atol=atol, rtol=0)


@pytest.mark.parametrize(
    ("start", "expected", "measure", "log_ratio"),
    [
        *((start, LOGS, None, True) for start in ("02", "21")),
        ("06", DIFFERENCES, "MD", False),
        ("07", ([-0.8109, -0.4761, 0.0807], [0.4167, 0.5700, 0.2842]), "OR", True),
        ("08", ([0.3095, 0.1003, 0.4847], [0.1, 0.2, 0.125]), "ZCOR", False),
        *((start, PLAIN, None, False) for start in ("09", "10", "14", "16", "17", "23", "24")),
        ("15", np.array(FOUR)[:, :3], "OR", True),
        ("18", FOUR, "OR", True),
        ("20", (np.log([1.2, 0.7, 1.5, 2.6, 3.4]), [0.1199, 0.1228, 0.1360, 0.1339, 0.1175]), "OR", True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_samples_that_need_no_help(start, expected, measure, log_ratio):
    studies = read(sample(start))
    check(studies, expected)
    assert (studies.measure, studies.log_ratio) == (measure, log_ratio)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("01", "Row 3 .“B”., column “z”: “1.207.334.918” does not fit its column, which has the point"),
        ("12", "Row 3 .“B”.: .* incomplete.* Pass drop_incomplete=True"),
        ("19", "Row 3 .“B”., column “yi”: “-1,386” does not fit"),
        ("22", "Row 4 .“C”.: its interval is not centred.* Pass leave_out=.4. or keep=.4."),
    ],
)
def test_samples_with_a_row_at_fault(start, message):
    with pytest.raises(ValueError, match=message):
        read(sample(start))


def test_rows_are_left_out_or_kept_only_as_asked():
    studies = read(sample("12"), drop_incomplete=True)
    check(studies, PLAIN)
    assert [row[:2] for row in studies.left_out] == [(3, "B")]
    assert read(sample("22"), leave_out=[4]).labels == list("ABDE")
    assert read(sample("22"), keep=[4]).labels == list("ABCDE")
    assert len(read(sample("18"), keep=[6]).y) == 5
    for start in ("01", "22"):
        with pytest.raises(ValueError, match="Row"):
            read(sample(start), drop_incomplete=True)


def test_a_column_of_zeros_is_still_data():
    assert read("y,se\n0,1\n0,1\n0,1").y.tolist() == [0, 0, 0]
    assert read("ai,n1i,ci,n2i\n0,10,2,10\n0,20,3,20").columns["events1"].tolist() == [0, 0]


def test_labels():
    assert read(sample("16")).labels == ["1", "2", "3"]
    assert read("trial,author,year,y,se\n1,Li,1990,1,2\n2,Li,1995,3,4\n3,Wu,1999,9,1").labels[1] == "Li 1995"
    assert read("y,se\n1,2\n3,4").labels == ["row 2", "row 3"]


#: From metafor 4.8's escalc. The counts have an empty cell, two of them, and a full arm.
ESCALC = {
    "OR": ([-0.94446160884, -1.9959205696, -0.066691374499, 2.9087208966, -3.6109179126], [0.41880404176, 1.544596007, 2.0330965659, 1.5929136001, 1.4879697759]),
    "RR": ([-0.79850769622, -1.8549383708, -0.064538521138, 0.73396917508, -0.86903784702], [0.35901098714, 1.4814239694, 1.9674433495, 0.36132472314, 0.22543038518]),
    "RD": ([-0.12222222222, -0.12836438923, -0.0020833333333, 0.4875, -0.55831265509], [0.053107805052, 0.081952591668, 0.063562866454, 0.17909276577, 0.10299126086]),
    "PLO": ([-2.1972245773, -3.7135720667, -3.4339872045, 2.7080502011, -0.40546510811], [0.33333333333, 1.4313561708, 1.4368424162, 1.4605934867, 0.37267799625]),
    "MD": ([-1.5, -0.8, 10], [1.3747727085, 0.6284902545, 0.75059500208]),
    "SMD": ([-0.32971179233, -0.73321125391, 0.30520290428], [0.30200643602, 0.94185625635, 0.023279265593]),
    "ZCOR": ([0.3095196042, -1.8317808231, 0], [0.1, 1, 0.2]),
}  # fmt: skip
COUNTS = "\n10,100,20,90\n0,20,3,22\n0,15,0,14\n7,7,4,9\n12,30,12,12"
MEANS = "\n10.5,4,25,12,5,20\n-3,0.5,2,-2.2,0.9,3\n200,35,4000,190,30,3500"
REPORTED = {
    **dict.fromkeys(("OR", "RR", "RD"), "ai,n1i,ci,n2i" + COUNTS),
    **dict.fromkeys(("MD", "SMD"), "m1i,sd1i,n1i,m2i,sd2i,n2i" + MEANS),
    "PLO": "xi,ni,other,another" + COUNTS,
    "ZCOR": "ri,ni\n0.3,103\n-0.95,4\n0,28",
}


@pytest.mark.parametrize("measure", ESCALC)
def test_effects_equal_those_of_escalc(measure):
    check(read(REPORTED[measure], measure), ESCALC[measure], atol=1e-10)


@pytest.mark.parametrize(
    "head",
    [
        *("event.e,n.e,event.c,n.c", "Ee,Ne,Ec,Nc", "xt,nt,xc,nc", "xTi,nTi,xCi,nCi", "r1,n1,r0,n0", "n_t,N_t,n_c,N_c"),
        *("Events 1,Total 1,Events 2,Total 2", "Events,Total,Events,Total", "Events,Total,Events.1,Total.1"),
        *("d.asp,n.asp,d.plac,n.plac", "Experimental cases,Experimental N,Control cases,Control N"),
        *(
            "drug_arm_event,drug_arm_total,control_arm_event,control_arm_total",
            "Treated,,Control,\nEvents,Total,Events,Total",
        ),
    ],
)
def test_conventions_for_counts(head):
    check(read(head + COUNTS), ESCALC["OR"])


@pytest.mark.parametrize("head", ["xc,nc,xt,nt", "x0,n0,x1,n1", "Events (placebo),N (placebo),Events (drug),N (drug)"])
def test_the_control_is_the_denominator_wherever_it_stands(head):
    assert_allclose(-read(head + COUNTS).y, ESCALC["OR"][0])


def test_the_crins_trials():
    studies = crins()
    assert (studies.measure, studies.numerator, studies.denominator) == ("OR", "treated", "control")
    assert studies.y[[0, -1]] == pytest.approx(np.log([14 * 5 / (47 * 15), 0.5 * 31.5 / (50.5 * 3.5)]))


FOREST = """Study or Subgroup\tExperimental\t\tControl\t\tWeight\tOdds Ratio
\tEvents\tTotal\tEvents\tTotal\t\tM-H, Fixed, 95% CI
Abel 2001\t10\t100\t20\t90\t40.1%\t0.39 [0.17, 0.88]
Chen 2010\t22\t150\t19\t140\t35.5%\t1.09 [0.56, 2.12]
Eng 2012\t7\t70\t14\t69\t24.4%\t0.44 [0.16, 1.16]
Total (95% CI)\t\t320\t\t299\t100.0%\t0.65 [0.41, 1.02]
Total events\t39\t\t53
"""
PDF = """Table 2. Trials of the drug
Study Treatment n/N Control n/N RR (95% CI)
Abel et al. 2001 10/100 20/90 0.45 (0.22–0.91)
Chen 2010 22/150 19/140 1.08 (0.61–1.91)
van Eng (2012) 7/70 14/69 0.49 (0.21–1.15)
"""
METAN = """
           Study     |     OR    [95% Conf. Interval]     % Weight
---------------------+--------------------------------------------
Abel                 |  0.500       0.250     1.000         14.08
Baker                |  2.000       1.000     4.000         14.08
Chen                 |  1.200       0.800     1.800         41.20
Diaz                 |  0.800       0.500     1.280         30.64
---------------------+--------------------------------------------
I-V pooled OR        |  1.007       0.776     1.306        100.00
"""


@pytest.mark.parametrize(
    ("table", "expected", "measure"),
    [
        (FOREST, ODDS, "OR"),
        (PDF, RISKS, "RR"),
        (METAN, FOUR, "OR"),
        ("a,b,c,d\n10,90,20,70\n22,128,19,121\n7,63,14,55", ODDS, "OR"),
        ("events A,n A,events B,n B,OR\n20,90,10,100,0.39\n19,140,22,150,1.09\n14,69,7,70,0.44", ODDS, "OR"),
        ("Drug mean (SD),Drug n,Control mean (SD),Control n\n10 (4),25,12 (4),25\n9 ± 5,50,12 ± 5,50\n11 (3),16,11.5 (3),16", DIFFERENCES, "MD"),
        ("mean.t,var.t,n.t,mean.c,var.c,n.c\n10,16,25,12,16,25\n9,25,50,12,25,50\n11,9,16,11.5,9,16", DIFFERENCES, "MD"),
        ("MD,90% CI\n-2,-3.86099 to -0.13901\n-3,-4.64485 to -1.35515\n-0.5,-2.2447 to 1.2447", DIFFERENCES, "MD"),
        ("Studie;HR (95%-KI)\nA;0,50 [0,25; 1,00]\nB;2,00 (1,00-4,00)\nC;1,2 (0,8 bis 1,8)\nD;0,80 (0,50, 1,28)", FOUR, "HR"),
        ("es,se,lower,upper\n0.2,0.1,NA,NA\n0.5,NA,0.108,0.892\n-0.1,0.15,-0.394,0.194", PLAIN, None),
    ],
    ids=lambda value: value.strip()[:20] if isinstance(value, str) else "",
)  # fmt: skip
def test_tables_as_papers_and_programs_print_them(table, expected, measure):
    studies = read(table)
    check(studies, expected)
    assert studies.measure == measure


@pytest.mark.parametrize(
    ("name", "measure", "first"),
    [
        ("meta-metabin.csv", "RR", (-0.7985, 0.3590)),
        ("meta-metacont.csv", "SMD", (-0.3297, 0.3022)),
        ("metafor-summary.csv", "OR", (-0.9445, 0.4188)),
        ("metafor-printed.txt", "OR", (-0.9445, 0.4188)),
    ],
)
def test_the_counts_beside_an_estimate_show_its_measure(name, measure, first):
    """These files were written by R."""
    studies = read(SAMPLES / name)
    assert (studies.measure, studies.y[0], studies.se[0]) == (measure, *(pytest.approx(x, abs=1e-4) for x in first))


REVMAN_5 = """Comparison Number,Outcome Number,Subgroup Number,Name,Data Type,Effect Measure,Events 1,Mean 1,SD 1,Total 1,\
Events 2,Mean 2,SD 2,Total 2,Effect Estimate,SE,CI Start,CI End,Group Label 1,Group Label 2
1,0,0,Drug against placebo
1,1,0,Death,DIC,RR,39,,,320,53,,,299,0.68,,0.47,1.0,Drug,Placebo
1,1,1,Adults,,,32,,,250,39,,,230,0.75,,0.49,1.16
1,1,1,Abel 2001,,,10,0,0,100,20,0,0,90,0.45,0.35901,0.22265,0.90951
1,1,1,Chen 2010,,,22,0,0,150,19,0,0,140,1.0807,0.29027,0.61182,1.90891
1,1,2,Children,,,7,,,70,14,,,69,0.49286,,0.21188,1.14644
1,1,2,Eng 2012,,,7,0,0,70,14,0,0,69,0.49286,0.43073,0.21188,1.14644
1,2,0,Pain,CON,MD,0,,,91,0,,,91,-1.88,,-3.08,-0.68,Drug,Placebo
1,2,0,Abel 2001,,,0,10,4,25,0,12,4,25,-2,1.13137,-4.21745,0.21745
1,2,0,Chen 2010,,,0,9,5,50,0,12,5,50,-3,1,-4.95996,-1.04004
1,2,0,Eng 2012,,,0,11,3,16,0,11.5,3,16,-0.5,1.06066,-2.57886,1.57886
"""
REVMAN_WEB = """Analysis group,Analysis number,Analysis name,Applicability,Study,GIV Mean,GIV SE,Experimental mean,\
Experimental SD,Experimental cases,Experimental N,Control mean,Control SD,Control cases,Control N,O-E,Variance,Mean,\
CI start,CI end
1,1,Death,OVERALL_ONLY,Abel 2001,0,0,0,0,10,100,0,0,20,90,0,0,0.45,0.22265,0.90951
1,1,Death,SUBGROUP_ONLY,Abel 2001,0,0,0,0,10,100,0,0,20,90,0,0,0.45,0.22265,0.90951
1,1,Death,OVERALL_ONLY,Chen 2010,0,0,0,0,22,150,0,0,19,140,0,0,1.0807,0.61182,1.90891
1,1,Death,OVERALL_ONLY,Eng 2012,0,0,0,0,7,70,0,0,14,69,0,0,0.49286,0.21188,1.14644
1,2,Pain,OVERALL_ONLY,Abel 2001,-2,1.13137,0,0,0,25,0,0,0,25,0,0,-2,-4.21745,0.21745
1,2,Pain,OVERALL_ONLY,Chen 2010,-3,1,0,0,0,50,0,0,0,50,0,0,-3,-4.95996,-1.04004
1,2,Pain,OVERALL_ONLY,Eng 2012,-0.5,1.06066,0,0,0,16,0,0,0,16,0,0,-0.5,-2.57886,1.57886
"""


@pytest.mark.parametrize("export", [REVMAN_5, REVMAN_WEB], ids=["5", "Web"])
def test_revman_exports(export):
    with pytest.raises(ValueError, match=r"2 outcomes. Choose one: “1.1 Death”, “1.2 Pain”.*Pass outcome="):
        read(export)
    death = read(export, outcome="death")
    check(death, RISKS)
    assert (death.measure, death.labels) == ("RR", ["Abel 2001", "Chen 2010", "Eng 2012"])
    assert death.numerator == ("Drug" if export is REVMAN_5 else "experimental")
    check(read(export, "OR", outcome="1.1"), ODDS)
    check(read(export, outcome="1.2 Pain"), DIFFERENCES)


@pytest.mark.parametrize("label", ["Pooled OR", "Gesamt", "Mortality at 30 days", "合計", "E", ""])
@pytest.mark.parametrize("on_top", [False, True])
def test_a_pool_is_found_whatever_it_is_called(label, on_top, caplog):
    head, *rows, pool = sample("18").read_text().replace("Pooled OR", label).splitlines()
    check(read("\n".join([head, pool, *rows] if on_top else [head, *rows, pool])), FOUR)
    assert "left out as summaries" in caplog.text


def test_subtotals_and_a_random_effects_total():
    # By DerSimonian and Laird, Q = 50 and τ² = 0.47 / 3, so the pool's variance is 1 / 24.
    rows = "Li 2001,0,0.1\nWu 2002,0.4,0.1\nHommes,0.2,0.0707\nLi 2003,0.6,0.1\nWu 2004,1,0.1\nFemmes,0.8,0.0707"
    studies = read(f"study,yi,sei\n{rows}\nEnsemble,0.5,0.2082")
    assert [row.label for row in studies.left_out] == ["Hommes", "Femmes", "Ensemble"]


@pytest.mark.parametrize("label", ["RE Model", "Subtotal (95% CI)", "Overall, DL", "D+L pooled ES", "Fixed"])
def test_a_row_that_is_only_called_a_summary_is_asked_about(label):
    table = f'a,y,se\nA,1,2\n"{label}",9,1\nB,3,2'
    with pytest.raises(ValueError, match=r"Row 3 .* like a summary"):
        read(table)
    assert read(table, drop_incomplete=True).labels == ["A", "B"]


def test_categories_names_and_a_studys_whole_sample_are_not_summaries():
    labels = ["random", "random", "Total Knee Trial", "Meaney", "Overall 1962"]
    assert read("a,y,se\n" + "".join(f"{label},1,2\n" for label in labels)).labels == labels
    assert len(read("study,xi,ni\nLi,2,10\nLi,3,20\nLi,5,30\nWu,1,9\nWu,2,9\nWu,3,18").y) == 6


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (PDF.replace("22/150", "42/150"), "Row 4 .*“RR” does not follow from its events and totals"),
        (PDF.replace("1.91", "2.91"), "Row 4 .* interval does not follow"),
        (PDF.replace("7/70", "77/70"), "Row 5 .* more events than the total"),
        ("yi,sei,vi\n1,0.1,0.01\n2,0.2,0.04\n3,0.3,0.9", "Row 4: its variance is not the square"),
        ("es,se,lower,upper\n0.2,0.1,0.004,0.396\n0.5,0.3,0.108,0.892\n-0.1,0.15,-0.394,0.194", "Row 3: its standard error"),
        ("es,se,lower,upper\n0.2,1.1,0.004,0.396\n0.5,1.3,0.108,0.892", "disagree in most rows"),
        ("logOR,OR,se\n0.00,1.00,0.1\n0.69,2.00,0.1\n0.41,1.05,0.1", "Row 4: its estimate is not the log"),
        ("OR,lower,upper\n-0.5,-0.9,-0.1\n0.3,0.1,0.5", "look like logs.*ratios="),
        ("estimate,lower,upper\n1.02,1.01,1.03\n1.04,1.02,1.06", "do not show whether “estimate” holds ratios"),
        ("ai,bi,n1i,ci,n2i,di\n1,9,10,2,10,8\n1,9,12,2,10,8", "Row 3: its counts do not add up"),
        ("ai,n1i,ci,n2i\n12.7,50,3,50\n4,50,5,50", "Row 2, column “ai”: it should be a whole number"),
        ("ai,n1i,ci,n2i,OR\n10,100,20,90,3.1\n22,150,19,140,0.2", "“OR” does not follow"),
        ("r,n\n0.3,50\n1.2,40\n0.1,20", "Row 3, column “r”: a correlation must lie between"),
        ("study,arm,events,total\nA,drug,1,9\nA,placebo,2,9\nB,other,3,8\nB,placebo,4,8", "one arm of a study"),
        ("t.total,t.death,t.stroke,c.total,c.death,c.stroke\n9,1,2,9,3,4\n8,1,2,8,3,4", "Choose the column"),
        ("age,height\n1,2\n3,4", "kinds of table that can be used.*correlations.*The columns are “age”"),
        ("MD,lower,upper\n-1.21,-2.02,-0.40\n-0.53,-1.52,0.46\n-1.50,-2.80,0.20\n-2.04,-3.15,-0.93", "Row 4: .* not centred"),
        ("Study,Women n/N,Deaths n/N\nA,40/100,10/100\nB,20/50,6/50", "Choose the column"),
        ("Study,Sensitivity n/N,Specificity n/N\nA,40/50,70/100\nB,20/30,60/70", "Choose the column"),
        ("a,yi,sei\nSmith,0.27,0.07\nJones,0.47,0.12\nLee,0.08,0.15\nKim,0.24,0.17\nPatel,0.14,0.20", "Smith.* equals the pool"),
        ("a,yi,sei\nSmith,0.21,0.07\nJones,0.27,0.07\nLee,0.08,0.07\nKim,0.24,0.08\nEnsemble,0.20,0.04", "Ensemble.* equals the pool"),
        ("0,1\n28,15\n8,10\n-3,16", "Row 1: it may be pandas' numbering"),
    ],
    ids=lambda value: value[:24],
)  # fmt: skip
def test_what_disagrees_or_is_ambiguous_is_named(table, message):
    with pytest.raises(ValueError, match=message):
        read(table)


def test_a_question_is_answered_by_the_argument_that_it_names():
    close = "estimate,lower,upper\n1.02,1.01,1.03\n1.04,1.02,1.06"
    assert read(close, ratios=True).y == pytest.approx(np.log([1.02, 1.04]))
    assert read(close, ratios=False, level=0.9).se == pytest.approx([0.01 / 1.644854, 0.02 / 1.644854])
    named = read("p,q,s,t" + COUNTS, "RR", events1="p", n1="q", events2="s", n2="t")
    check(named, ESCALC["RR"])
    assert named.headings == {"events1": "p", "n1": "q", "events2": "s", "n2": "t"}
    assert read("yi,vi,y_iq,v_iq\n1,4,5,9\n2,4,6,9", estimate="y_iq", variance="v_iq").se.tolist() == [3, 3]
    with pytest.raises(ValueError, match="Choose the column for the standard errors"):
        read("yi,vi,y_iq,v_iq\n1,4,5,9\n2,4,6,9", estimate="y_iq")


@pytest.mark.parametrize(
    ("table", "estimate"),
    [
        ("OR,lower,upper,aOR,aOR lower,aOR upper\n0.8,0.66,0.97,0.82,0.6,1.12\n0.7,0.47,1.04,0.72,0.42,1.23", "aOR"),
        ("yi,sei,yi_adj,sei_adj\n0.1,0.2,0.15,0.3\n0.4,0.1,0.35,0.2", "yi_adj"),
    ],
)
def test_a_second_estimate_does_not_take_the_uncertainty_of_the_first(table, estimate):
    with pytest.raises(ValueError, match="Choose the column"):
        read(table, estimate=estimate)


def test_an_outcome_has_its_rows_in_any_letter_case_and_however_few_repeat():
    table = "Study,Outcome,g,SE\nA,pain,0.3,0.1\nA,function,0.2,0.15\nB,Pain,0.9,0.2\nC,sleep,0.4,0.3"
    assert read(table, outcome="pain").y.tolist() == [0.3, 0.9]
    assert "3 outcomes are taken together" in read(table).notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "XX"}, "measure must be one of"),
        ({"measure": "SMD"}, "gives OR or RR or RD, and no SMD"),
        ({"event": "ai"}, "no role"),
        ({"events1": "zz"}, "no column “zz”"),
        ({"events1": "ai", "events2": "ai"}, "cannot be both"),
        ({"leave_out": [9]}, "no row 9"),
        ({"level": 95}, "level must be"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        read(sample("07"), **options)


def test_random_rounded_tables_keep_their_scale_and_all_their_studies():
    rng = np.random.default_rng(0)
    for trial in range(60):
        k, ratio = rng.integers(4, 12), trial % 2
        se = rng.uniform(0.15, 0.5, k)
        y = rng.normal(0.2, 0.4, k) + 2 * (1 - ratio)  # positive, so that the sign gives nothing away
        shown = np.column_stack([y, y - 1.96 * se, y + 1.96 * se])
        rows = [
            f"Li {2000 + i},{a:.3f} ({b:.3f} to {c:.3f})"
            for i, (a, b, c) in enumerate(np.exp(shown) if ratio else shown)
        ]
        check(read("\n".join(["Study,Result (95% CI)", *rows])), (y, se), atol=0.003)
