"""From a belief and a spreadsheet to code and pictures, end to end."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from .harness import settled
from .test_pages import type_in


def test_from_a_belief_to_copied_code(visit):
    page = visit("page=laws&law=HalfCauchy", permissions=["clipboard-read"])
    type_in(page, "and", "10")
    page.click("text=Set the sliders")
    expect(page.locator("#control-scale")).to_have_value("0.7870171")
    page.select_option("[data-card=code] select", "Stan")
    page.click("[data-card=code] button")
    assert "x ~ cauchy(0, 0.7870171);" in page.evaluate("navigator.clipboard.readText()")


def test_a_pasted_line_goes_onto_the_sliders_and_is_seen_as_a_probability(visit):
    page = visit("page=laws")
    page.fill("#control-paste", "b ~ dnorm(0, 0.01)")
    page.click("text=Read as JAGS")
    page.click("[data-card=pasted] [name=show1]")
    expect(page.locator("#control-sigma")).to_have_value("10")
    page.select_option("#control-view", "logodds-probability")
    expect(page.locator("#sentence")).to_contain_text("76.8%")
    expect(page.locator("[name=fit]")).to_be_in_viewport(ratio=1)
    page.reload()
    expect(page.locator("[data-card=pasted]")).to_contain_text("read as JAGS")


def test_a_messy_file_then_pictures_of_it(visit):
    page = visit("page=posterior")
    page.click("text=Your own data")
    table = "Méta-analyse\r\n\r\nÉtude;EFFECT;SE\r\n<img src=x>;2,8;1,5\r\n$$é$$;0,8;1\r\nC;-0,3;1,6\r\n"
    page.set_input_files("[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": table.encode("cp1252")})
    expect(page.locator("#cards tbody tr").first).to_have_text(re.compile("4<img src=x>.*2.8.*1.5"))
    expect(page.locator("[name=use]")).to_be_in_viewport(ratio=1)
    page.click("text=Use this table")
    expect(page.locator("#sentence")).to_contain_text("2.3 under the Uniform")
    saved = {}
    for kind in ("png", "svg", "csv"):
        with page.expect_download() as download:
            page.select_option("[data-card=groups] .save", kind)
        assert download.value.suggested_filename == f"posterior-groups.{kind}"
        saved[kind] = download.value.path().read_bytes()
    png = Image.open(io.BytesIO(saved["png"]))
    viewer = page.context.browser.new_page(viewport={"width": png.width, "height": png.height})
    viewer.set_content(f'<body style="margin: 0">{saved["svg"].decode()}')
    svg = Image.open(io.BytesIO(viewer.screenshot()))
    viewer.close()
    for picture in (png, svg):  # the blue diamond lies in the lower half, under the three studies
        rows = (np.abs(np.array(picture.convert("RGB"), int) - [0x2B, 0x7B, 0xD0]).max(-1) < 20).sum(1) > 50
        assert np.flatnonzero(rows).max() > 0.5 * png.height
    assert all(
        text in saved["svg"].decode().replace("\u2060", "") for text in ("&lt;img src=x&gt;", "$$é$$", "Half-Normal")
    )
    assert "<img src=x>" in saved["csv"].decode()

    page.set_input_files("[type=file]", {"name": "big.csv", "mimeType": "text/csv", "buffer": b"1" * 30_000_000})
    settled(page)
    expect(page.locator("#message-table")).to_contain_text("30.0 MB")
    page.fill("textarea", "y\tse\n1\t1\n2\t1\n3\t1\n9\t1")
    page.click("text=Use this table")
    expect(page.locator("#sentence")).to_contain_text("With 4 groups")
