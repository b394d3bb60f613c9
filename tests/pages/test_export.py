"""What goes into an exported file, and what does not."""

import base64
import gzip
import itertools
import json
import re

import numpy as np
import pytest

from dashboard.web import standalone
from dashboard.web.packing import Store
from priors.cli import main

from .driver import Tab


def index_of(html):
    return json.loads(gzip.decompress(base64.b64decode(re.search('id="packed-index">([^<]*)', html)[1])))


def exported(tab, **request):
    request = {"sliders": [], "embed": "", "told": False} | request
    while "share" in (reply := json.loads(tab.conversation.answer({"export": request})["head"])["exported"]):
        request = "more"
    return reply


def frames_of(tab, *sliders):
    """By the sliders' texts, each frame but for its arrays. Then the note on the file."""
    reply = exported(tab, sliders=list(sliders))
    index = index_of(reply["text"])
    (scene,) = index["scenes"]
    stops = (scene["controls"][f"control/{name}"]["stops"].split() for name in sliders)
    frames = {}
    for i, setting in enumerate(itertools.product(*stops)):
        entries = {key: index["entries"].get(str(places[i])) for key, places in scene["places"].items()}
        frames[setting] = {key: json.loads(entry) for key, entry in entries.items() if isinstance(entry, str)}
    return frames, reply["note"]


@pytest.fixture
def few_frames(monkeypatch):
    monkeypatch.setattr(standalone, "_cost_of_a_frame", lambda *_: (yield 0) or standalone.SECONDS / 60)


def unpacked(planes, start, length, dropped):
    coded = np.frombuffer(planes, np.uint8).reshape(8, -1).T[start : start + length].copy().view("<u8").ravel()
    second = (coded >> 1).astype(np.int64) ^ -(coded & 1).astype(np.int64)
    return (second.cumsum().cumsum() << dropped).view(float)


def test_packing_keeps_five_digits_of_each_number_and_of_each_range():
    rng = np.random.default_rng(0)
    arrays = [
        np.exp(-(np.linspace(0, 30, 200) ** 2) / 2),
        1e9 + rng.normal(size=100) * 1e-4,
        np.append(rng.normal(size=50), np.nan),
        np.array([1e6 + 1e-7]),
        np.array([]),
    ]
    store = Store()
    places = [store.place(each.tobytes()) for each in arrays]
    assert store.place(arrays[0].tobytes()) == places[0]
    entries, planes = store.pack(places)
    for place, values in zip(places, arrays, strict=True):
        span = np.nanmax(values, initial=-np.inf) - np.nanmin(values, initial=np.inf)
        back = unpacked(planes, *entries[place])
        assert np.array_equal(np.isnan(back), np.isnan(values))
        assert not np.any(np.abs(back - values) > 1e-5 * np.minimum(np.abs(values), span))


def test_stops_are_thinned_to_the_size_and_the_file_says_so(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(standalone, "_cost_of_a_frame", lambda *_: (yield 0) or standalone.SECONDS / 300)
    path = tmp_path / "out.html"
    main(
        ["export", "http://localhost:5006/dashboard?page=tails&nu=3.7", "-o", str(path), "--slide=nu,sigma", "--size=2"]
    )
    (scene,) = index_of(path.read_text("utf-8"))["scenes"]
    nu, sigma = (scene["controls"][f"control/{name}"]["stops"].split() for name in ("nu", "sigma"))
    assert 1.8e6 < path.stat().st_size <= 2e6
    assert 9 < len(nu) * len(sigma) == len(scene["places"]["sentence"]) < 280
    assert {"1", "3.7"} < set(nu)
    assert f"“σ” at {len(sigma)} of its" in scene["controls"]["control/#thinned"]["label"] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["page=tails", "--slide=mu"], "“mu” is no slider of this page, as it is set. It has nu, sigma, t"),
        (["page=tails", "--slide=a,b,c,d"], "At most 3 sliders"),
        (["page=tails&nu=-1"], "“nu”: ν of the Half-t must be positive"),
        (["tales"], "“page”: it must be one of"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(["export", *arguments, "-o", str(tmp_path / "out.html")])
    assert list(tmp_path.iterdir()) == []


def test_own_data_go_in_only_once_the_visitor_has_been_told():
    tab = Tab("page=posterior").upload("study,y,se\n</script>Secret,1,2\nb,3,4\nc,5,6").press("use")
    assert tab.wire.sent["private"]
    assert "your own data" in exported(tab)["fault"]
    html = exported(tab, told=True)["text"]
    assert ("Secret" in html, "Secret" in json.dumps(index_of(html))) == (False, True)
    assert not tab.set(data="eight").wire.sent["private"]
    assert "Secret" not in json.dumps(index_of(exported(tab)["text"]))


def test_the_other_settings_are_those_of_each_frame(few_frames):
    frames, _ = frames_of(Tab("page=dirichlet&by=mean"), "mean1")
    frame = frames["0.99",]
    listed = [frame[f"control/{name}"]["label"] for name in frame["controls"][2:]]
    assert {"mean of x₂: 0.005", "mean of x₃: 0.005", "Draws: 500"} < set(listed)


@pytest.mark.parametrize("query", ["page=dirichlet", "page=laws", "page=laws&solve=mu", "page=laws&law=Dirichlet"])
def test_a_belief_is_not_listed_as_a_setting(query):
    said = Tab(query).visit.picture.settings_in_words()
    assert not said.keys() & {"share", "solve", "between", "and", "sure", "below1", "sure1"}
    assert said.keys() & {"draws", "mass"}


def test_sliders_that_clash_have_a_message_on_their_own_values_and_no_picture(few_frames):
    frames, _ = frames_of(Tab("page=laws&lower=0&upper=2").set(sigma=-1), "lower", "upper")
    for (lower, upper), frame in frames.items():
        if float(lower) < float(upper):
            assert (frame["values"]["lower"], frame["values"]["upper"], frame["errors"]) == (lower, upper, {})
        else:
            rule = "The lower bound must be below the upper bound"
            assert frame == {"refusal": f"{rule}, got lower bound = {lower}, upper bound = {upper}"}


def test_the_note_says_when_a_slider_keeps_its_first_range(few_frames):
    _, note = frames_of(Tab("page=update&successes=8&trials=10"), "successes", "trials")
    assert re.search(r"“Successes” at \d+ stops of the range that it starts with, 0 to 10,", note)
