"""Tables as papers print them. Each is invented, and judged by the textbook formula."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logit, ndtri

from priors.tables.files import read_table

from .test_read_studies import read

NAMES = ["Abel 2001", "Baker 2005", "Chen 2010", "Diaz 2012"]
HAZARDS = np.array([(0.72, 0.55, 0.94), (1.10, 0.81, 1.49), (0.45, 0.22, 0.92), (0.88, 0.74, 1.05)])
COUNTS = np.array([(10, 100, 20, 100), (6, 50, 9, 52), (30, 200, 28, 190), (14, 80, 25, 85)])
MEANS = np.array([(5.1, 1.2, 30, 6, 1.5, 32), (4.8, 2.2, 45, 5.1, 2, 44), (7.3, 1.9, 20, 6.9, 2.4, 22)])


def table(header, row, numbers):
    rows = (row.format(*(f"{x:g}" for x in each), s=name) for name, each in zip(NAMES, numbers, strict=False))
    return "\n".join([header, *rows, ""])


def check_limits(studies, numbers, level=0.95):
    y, lower, upper = numbers.T
    assert_allclose([studies.y, studies.se], [y, (upper - lower) / 2 / ndtri((1 + level) / 2)])


@pytest.mark.parametrize(
    ("header", "row", "note", "level"),
    [
        ("Trial,exp(coef),lower .90,upper .90", "{s},{0},{1},{2}", "", 0.9),
        ("Trial,HR,lower 0.05,upper 0.95", "{s},{0},{1},{2}", "", 0.9),
        ("Trial,HR,lower 0.025,upper 0.975", "{s},{0},{1},{2}", "", 0.95),
        ("Trial,HR,CI", "{s},{0},{1}-{2}", "CI: 99% confidence interval", 0.99),
        ("Trial\tResult", "{s}\tHR {0} (90% CI {1}–{2})", "", 0.9),
        ("Trial\tResult", "{s}\t{0} (95% CI: {1}, {2})", "\nNR, not reported.\n* From the authors", 0.95),
    ],
)
def test_the_level_is_found_in_a_heading_a_cell_or_a_note(header, row, note, level):
    check_limits(read(table(header, row, HAZARDS) + note), np.log(HAZARDS), level)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Studie;Kontrollgruppe;Verum", "{s};{2}/{3};{0}/{1}"),
        ("Étude;Témoins;Traités", "{s};{2}/{3};{0}/{1}"),
        ("Study,No aspirin,Aspirin", "{s},{2}/{3},{0}/{1}"),
        ("Study,Drug no./total no.,Placebo no./total no.", "{s},{0}/{1},{2}/{3}"),
        ("Study,N (T/C),Events (T/C)", "{s},{1}/{3},{0}/{2}"),
        ("Study,N (placebo/drug),Deaths (placebo/drug)", "{s},{3}/{1},{2}/{0}"),
        ("Study;Drug N;Drug events, n (%);Control N;Control events, n (%)", "{s};{1};{0} (9.5%);{3};{2} (9.5%)"),
        ("study,arm,events,n", "{s},drug,{0},{1}\n{s}.,placebo,{2},{3}"),
        ("study,treatment,responders,sampleSize", "{s},Placebo,{2},{3}\n,Drug,{0},{1}"),
        ("study,Behandlung,deaths,total", "{s},Placebo,{2},{3}\n{s},Verum,{0},{1}"),
        ("Study,Placebo,Tight control", "{s},{2}/{3},{0}/{1}"),
        ("Study,Control,Non-invasive ventilation", "{s},{2}/{3},{0}/{1}"),
        ("Study,Vitamin C,Water", "{s},{0}/{1},{2}/{3}"),
        ("Study,SGLT 2 inhibitor,Sulfonylurea", "{s},{0}/{1},{2}/{3}"),
        ("Study,Drug No. of events/No. of patients,Placebo No. of events/No. of patients", "{s},{0}/{1},{2}/{3}"),
        ("Study,Drug events/no events,Placebo events/no events", "{s},{0}/{4},{2}/{5}"),
        ("Study,Drug deaths/no,Placebo deaths/no", "{s},{0}/{1},{2}/{3}"),
        ("Study,Drug dead/alive,Placebo dead/alive", "{s},{0}/{4},{2}/{5}"),
        ("Study,Drug died (yes/no),Placebo died (yes/no)", "{s},{0}/{4},{2}/{5}"),
        ("study,trt,r,n", "{s},0,{2},{3}\n{s},1,{0},{1}"),
    ],
)
def test_counts_give_the_odds_of_the_treated_over_those_of_the_controls(header, row):
    a, n, c, m = COUNTS.T
    studies = read(table(header, row, np.column_stack([COUNTS, n - a, m - c])))
    assert_allclose(studies.y, logit(a / n) - logit(c / m))
    assert_allclose(studies.se**2, 1 / a + 1 / (n - a) + 1 / c + 1 / (m - c))
    assert studies.labels == NAMES


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Study\tn\tControl mean (SD)\tn\tDrug mean (SD)", "{s}\t{5}\t{3} ({4})\t{2}\t{0} ({1})"),
        ("Study,mean_t,se_t,sd_t,n_t,mean_c,se_c,sd_c,n_c", "{s},{0},0.3,{1},{2},{3},0.3,{4},{5}"),
        ("study,group,mean,sd,n", "{s},control,{3},{4},{5}\n{s},drug,{0},{1},{2}"),
    ],
)
def test_means_give_their_difference(header, row):
    m1, s1, n1, m2, s2, n2 = MEANS.T
    studies = read(table(header, row, MEANS))
    assert_allclose([studies.y, studies.se**2], [m1 - m2, s1**2 / n1 + s2**2 / n2])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Trial\tHR (CI)", "{s}\t{0} ({3}% CI {1}-{2})"),
        ("Trial,HR,conf.low,conf.high,conf.level", "{s},{0},{1},{2},.{3}"),
    ],
)
def test_each_row_may_have_its_own_level(header, row):
    levels = np.array([95, 90, 95, 99])
    check_limits(read(table(header, row, np.column_stack([HAZARDS, levels]))), np.log(HAZARDS), levels / 100)


def test_arms_in_rows_are_proportions_on_request_and_a_lone_arm_is_incomplete():
    text = table("study,arm,events,n", "{s},drug,{0},{1}\n{s},placebo,{2},{3}", COUNTS) + "Eze 2020,drug,3,9"
    assert len(read(text, "PLO").y) == 9
    assert [(row.row, row.label) for row in read(text, "RR", drop_incomplete=True).left_out] == [(10, "Eze 2020")]


def test_correlations_and_prevalences_with_limits_are_no_ratios():
    r = np.array([(0.3, 0.11, 0.47), (0.6, 0.3, 0.79), (0.45, 0.23, 0.62)])
    studies = read(table("Study,r,lower,upper", "{s},{0},{1},{2}", r))
    check_limits(studies, np.arctanh(r))
    percent = np.array([(10, 5.5, 17.4), (12, 5.6, 23.8), (15, 10.7, 20.6)])
    shares = read(table("Study\tPrevalence (95% CI)", "{s}\t{0}% ({1}% to {2}%)", percent))
    check_limits(shares, logit(percent / 100))
    assert (studies.measure, shares.measure, shares.log_ratio) == ("ZCOR", "PLO", False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("Study,Drug events (%),Drug N,Control events (%),Control N", "{s},{0},{1},{2},{3}", COUNTS), "percent"),
        (table("study,group,mean,se", "{s},drug,{0},{1}\n{s},control,{3},{4}", MEANS), "one arm of a study"),
        (table("Study,HR,low,high", "{s},{0}*,{1},{2}", HAZARDS), "“0.72\\*” is not a number"),
        (table("Study,HR,low,high", "{s},{0},{1},{2}", HAZARDS) + "Abel 2001,0.72,0.55,0.94", "Row 6.* repeats"),
        (table("Study,Drug M/F,Control M/F", "{s},{0}/{1},{2}/{3}", COUNTS), "Choose the column"),
        ("2001,0.2\n2005,0.5\n2010,0.1", "Choose the column"),
        ("s,y,se\nA 2001,.1,.2\nB 2002,.3,.2\nC 2002,.25,.2\nD 2002,.15,.2\nChen 2003,.2,.1", r"Chen.*leave_out=\[6\]"),
    ],
)
def test_what_would_be_misread_is_asked_even_when_incomplete_rows_may_go(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, drop_incomplete=True)


def test_a_subgroup_of_one_study_has_a_subtotal():
    rows = "A,10/100,20/100\nB,6/50,9/52\nSubtotal,16/150,29/152\nC,3/20,2/19\nSubtotal,3/20,2/19"
    assert read("Study,Drug,Control\n" + rows).labels == ["A", "B", "C"]


def test_notes_below_a_table_are_no_rows_but_a_study_without_numbers_is():
    assert read_table(b"dose,y\n1,2\n2,5\n3,4\n\nSource: our own trial\n")["dose"].tolist() == [1, 2, 3]
    for name in ("Eze et al.", "ISIS-2: aspirin"):
        with pytest.raises(ValueError, match=r"Row 5.* incomplete"):
            read(f"study,y,se\nA,1,1\nB,2,1\nC,4,1\n{name},,\n")


def test_arms_under_a_merged_header_may_use_different_words():
    header = "Study\tControl\t\tTreatment\t\n\tDeaths\tPatients\tDead\tN"
    a, n1, c, n2 = COUNTS.T
    studies = read(table(header, "{s}\t{2}\t{3}\t{0}\t{1}", COUNTS))
    assert_allclose(studies.y, logit(a / n1) - logit(c / n2))

    header = "\tDrug\t\t\tPlacebo\t\t\nStudy\tMean\tSE\tN\tMean\tSD\tN"
    m1, se1, _, m2, sd2, n2 = MEANS.T
    studies = read(table(header, "{s}\t{0}\t{1}\t{2}\t{3}\t{4}\t{5}", MEANS))
    assert_allclose([studies.y, studies.se], [m1 - m2, np.sqrt(se1**2 + sd2**2 / n2)])


def test_a_measure_above_the_word_estimate_is_its_heading():
    row = "{s}\t{0}\t{1}"
    assert read(table("Study\tlog odds ratio\t\n\tEstimate\tSE", row, HAZARDS)).measure == "OR"
    with pytest.raises(ValueError, match="“Odds ratio” is a ratio"):
        read(table("Study\tOdds ratio\t\n\tEstimate\tSE", row, HAZARDS))


def test_a_sample_size_is_no_limit_of_an_interval():
    with pytest.raises(ValueError, match="Choose the column"):
        read(table("Study,Pre SD,Post M,Post N", "{s},{0},{1},{2}", [(1, 5.5, 30), (1, 5, 25), (2, 11, 60)]))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Study\tg\tSE\t", "{s}\t{0}\t{1}\t{2}"),
        ("Paper;g;SE;", "{s};{0};{1};{2}"),
        ("ID\tg\tSE\t", "{3}\t{0}\t{1}\t{2}"),
        ("Study\tg\tSE\t\t", "{s}\t{0}\t{1}\t\task the author"),
        ("yi\tsei\t", "{3}\t{0}\t{1}"),  # R's row names, saved again by a spreadsheet
        ("study\tyi\tsei\t", "{3}\t{s}\t{0}\t{1}"),
    ],
)
def test_a_last_column_with_no_heading_moves_no_other(header, row):
    studies = read(table(header, row, np.column_stack([HAZARDS, [1, 2, 3, 4]])))
    assert_allclose([studies.y, studies.se], HAZARDS.T[:2])


def test_one_heading_may_span_both_limits():
    check_limits(read(table("Study\tHR\t90% CI\t", "{s}\t{0}\t{1}\t{2}", HAZARDS)), np.log(HAZARDS), 0.9)

    header = "Meta-analysis summary\n\n     Study |  Log odds-ratio    [90% conf. interval]  % weight"
    numbers = np.log(HAZARDS).round(3)
    printed = table(header, "{s} |     {0}     {1}     {2}     25.00", numbers)
    printed += "     theta |     -0.186     -0.401     0.029\nTest of theta = 0: z = -1.62     Prob > |z| = 0.1052"
    check_limits(read(printed, drop_incomplete=True), numbers, 0.9)


@pytest.mark.parametrize("heading", ["logOR", "log HR", "Log risk ratio"])
def test_the_log_of_a_ratio_is_no_lower_limit(heading):
    numbers = np.log(HAZARDS).round(3)
    studies = read(table(f"Study,{heading},lower,upper", "{s},{0},{1},{2}", numbers))
    check_limits(studies, numbers)
    assert studies.log_ratio


def test_an_sd_is_not_the_estimate_for_want_of_another():
    header = "Study,Drug mean,SE,Drug N,Placebo mean,SD,Placebo N"
    with pytest.raises(ValueError, match="Choose the column"):
        read(table(header, "{s},{0},{1},{2},{3},{4},{5}", MEANS))
