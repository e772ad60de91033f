"""The HTML report: as a file, and as headless Chromium draws it."""

import re

import pytest
from browser import DARK, chromium, evaluate
from stored_results import POWERS, every_size, landscape, result, store, transpose_trials, trial

MARKUP = "</script><img src=x onerror=alert(1)><!-- &amp; /*@data@*/ \"'"


def page_of(wgtune, *results):
    if results:
        store(wgtune, *results)
    wgtune.run("report", "-o", "report.html")
    return wgtune.folder / "report.html"


def result_with_markup():
    trials = [*transpose_trials(), trial([1, 1], status="refused", reason=MARKUP)]
    return result(MARKUP, trials, device=MARKUP, driver=MARKUP)


def contrast(one, other):
    return (max(one, other) + 0.05) / (min(one, other) + 0.05)


def test_the_page_refers_to_nothing_outside_itself(wgtune):
    text = page_of(wgtune, result()).read_text()

    assert "default-src 'none'" in text
    assert not re.search(r'https?:|src=|href="[^#]|@import|url\([^#]', text)


def test_names_cannot_end_the_data(wgtune):
    text = page_of(wgtune, result_with_markup()).read_text()

    assert text.count("</script>") == text.count("<script") == 2
    assert "<img" not in text


@pytest.mark.heavy
def test_names_stay_text_in_the_drawn_page(wgtune):
    page = page_of(wgtune, result_with_markup())
    names, tip, images = evaluate(
        page, "[probe.texts('#summary a, .device'), probe.hover(1, 1), probe.count('img')]"
    )

    assert names == [MARKUP, MARKUP]
    assert MARKUP in tip
    assert images == 0


@pytest.mark.heavy
def test_hovering_gives_the_time_or_the_reason(wgtune):
    places = "[[4, 64], [4, 32], [64, 4], [2, 2], [8, 8]]"
    best, tie, slow, rejected, unmeasured = evaluate(
        page_of(wgtune, result()), f"{places}.map(([x, y]) => probe.hover(x, y))"
    )

    assert best.startswith("4x64 · best\n100 µs")
    assert tie.startswith("4x32 · tie")
    assert "390 µs" in slow and "3.90× the time of the best" in slow
    assert rejected == "2x2\nrejected: wrong-output\nout[3] is 0; expected 1"
    assert unmeasured == "near 8x8\nnot measured"


@pytest.mark.heavy
def test_every_kind_of_result_and_comparison_is_drawn(wgtune):
    builds = [trial([8, 8], 50_000, rank=1), trial([8, 8], 80_000, build=1)]
    page = page_of(
        wgtune,
        result(),
        result(size=(512, 512)),
        result(trials=[trial([64, 4], 100_000, rank=1)], device="Wide"),
        result("transpose-fast", builds, params=[{"VEC": 4}, {"VEC": 1}]),
        result("line", [trial(None, 90, rank=1), trial([64], 100)], size=(4096,)),
        result("cube", [trial([4, 4, 4], 90, rank=1), trial([4, 4, 8], 100)], size=(64, 64, 64)),
        result("lone", [trial(None, 90, rank=1, samples=1)]),
    )
    drawn = evaluate(
        page,
        """{
            counts: ['article', '.map svg', '.map .winner', '.map .tie', '.map .rejected',
                     '.ranking', '#scaling .point.best'].map(probe.count),
            rows: probe.texts('.defaults .row, .worth .row').join('|'),
            lent: probe.texts('.lent'),
            broken: document.querySelector('main').innerHTML.match(/NaN|undefined|Infinity/g),
        }""",
    )

    assert drawn["counts"] == [7, 6, 5, 2, 2, 7, 5]
    assert re.search(r"transpose at 4x64100.µs2.00×.*VEC = 180.0.µs1.60×", drawn["rows"])
    assert [cell[:4] for cell in drawn["lent"]] == ["best", "3.90", "not ", "best"]
    assert drawn["broken"] is None


@pytest.mark.heavy
@pytest.mark.parametrize("flags", [[], [DARK]], ids=["light", "dark"])
def test_text_is_legible_and_the_colours_darken_in_order(wgtune, flags):
    costs = [1.01, 1.03, 1.07, 1.2, 1.4, 1.8, 2.5, 4, 8, 20]
    trials = [trial([x, 1], 1000 * cost) for x, cost in zip(POWERS, costs, strict=False)]
    page = page_of(wgtune, result(trials=[trial([4, 64], 1000, rank=1), *trials], busy=True))
    card, inks, steps = evaluate(
        page,
        """[
            probe.luminance('article', 'backgroundColor'),
            ['h2', '.quiet', 'a', '.warning'].map((text) => probe.luminance(text, 'color')),
            [...Array(10).keys()].map((step) =>
                ['.cells', '.cost'].map((part) => probe.luminance(`${part}.step-${step}`, 'fill'))),
        ]""",
        *flags,
    )
    fills = [fill for fill, _ in steps]

    assert (card < 0.5) == bool(flags)
    assert min(contrast(card, ink) for ink in inks) >= 4.5
    assert min(contrast(*step) for step in steps) >= 4.5
    assert fills == sorted(set(fills), reverse=True)


@pytest.mark.heavy
def test_an_exhaustive_search_is_a_few_elements_and_still_answers_hovering(wgtune):
    page = page_of(wgtune, result(trials=landscape(every_size(4096)), max_items=4096))
    elements, tip = evaluate(page, "[probe.count('.map *'), probe.hover(8, 4)]")

    assert elements < 100
    assert tip.startswith("8x4\n")


@pytest.mark.heavy
def test_many_results_are_drawn_on_demand_and_all_that_match_for_print(wgtune):
    page = page_of(wgtune, *(result(f"kernel{number:03}") for number in range(200)))
    at_first, in_full, matching, printed = evaluate(
        page,
        """[
            ['#rows tr', '.map', '#more'].map(probe.shown),
            (probe.all('#show-all')[0].click(), ['#rows tr', '#more'].map(probe.shown)),
            (probe.filter('KERNEL15 sample'), ['#rows tr', 'article'].map(probe.shown)),
            (dispatchEvent(new Event('beforeprint')), probe.shown('.map')),
        ]""",
    )

    assert at_first == [50, 12, 1]
    assert in_full == [200, 0]
    assert matching == [10, 10]
    assert printed == 10


@pytest.mark.heavy
def test_the_page_prints(wgtune):
    page = page_of(wgtune, result(), result("blur"))
    chromium(page, DARK, f"--print-to-pdf={page.with_suffix('.pdf')}")

    assert 1 <= len(re.findall(rb"/Type /Page\b", page.with_suffix(".pdf").read_bytes())) <= 2


@pytest.mark.heavy
def test_an_empty_page_says_what_to_run(wgtune):
    assert evaluate(page_of(wgtune), "['#empty', 'main'].map(probe.shown)") == [1, 0]
