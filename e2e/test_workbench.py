"""The path from the first screen to a working, and what happens when it goes wrong."""

import re

import pytest
from playwright.sync_api import expect

import engine
from e2e.app import App
from e2e.hosting import hosting
from engine.io.writing import to_csv
from tests.support import random_table


def test_a_sample_clicked_before_python_is_ready_shows_its_tree_and_working(app):
    app.page.goto(app.site)
    expect(app.page.locator("html")).to_have_attribute("data-engine", "loading")
    app.page.locator(".samples button").first.click()
    app.figure("Decision tree").get_by_role("button", name="outlook").click()
    for number in ("0.940", "0.247", "0.029", "0.152", "0.048"):
        expect(app.working).to_contain_text(number)
    app.press("IT")
    expect(app.working).to_contain_text("0,247")
    expect(app.page.get_by_role("tab", name="Valutazione")).to_be_visible()


def test_an_uploaded_file_gives_a_tree_rules_a_curve_and_a_prediction(app):
    app.visit().upload("my penguins.csv", to_csv(engine.sample("penguins")))
    app.set("Target", "species")
    app.press("Train")
    expect(app.figure("Decision tree")).to_contain_text("Gentoo")
    app.press("Rules", app.panel)
    expect(app.panel.locator(".chip").first).to_be_visible()
    app.tab("Evaluation")
    expect(app.figure("ROC curve").locator("svg path").first).to_be_attached()
    app.panel.locator("td .linked").first.click()
    expect(app.working.locator(".katex").first).to_be_visible()
    app.tab("Predict")
    expect(app.panel).to_contain_text("species = Adelie")


def test_bad_input_gets_a_plain_message_and_changes_nothing(app):
    app.visit("sample=iris&method=c45")
    app.press("Settings of C4.5")
    rows = app.rail.locator(".method-form input[inputmode], .method-form [type=number]").first
    before, tree = (
        app.rail.locator(".method-name").inner_text(),
        app.figure("Decision tree").inner_text(),
    )
    for content, cause in [
        (b"", "empty"),
        (bytes(range(256)) * 4, "text"),
        (b"a,b,c\n1,2,x\n3,4,y\n5,6,x,9\n7,8,y\n", "4"),
        (b"a,b\n1,x\n2,x\n3,x\n", "only one class"),
    ]:
        app.upload("bad.csv", content)
        expect(app.alert).to_contain_text(cause)
    app.press("Close", app.alert)
    rows.fill("-3")
    rows.blur()
    expect(app.alert).to_contain_text(re.compile("must be .* but it is −3"))
    app.press("Train")
    expect(app.page.get_by_role("heading", level=1)).to_contain_text("150 rows")
    expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert app.rail.locator(".method-name").inner_text() == before
    assert app.figure("Decision tree").inner_text() == tree


def test_a_change_retrains_at_once_and_can_be_undone(app):
    app.visit("sample=weather&method=id3")
    app.set("Target", "windy")
    expect(app.figure("Decision tree").locator(".legend")).not_to_contain_text("yes")
    app.press("Undo")
    expect(app.figure("Decision tree").locator(".legend")).to_contain_text("yes")
    app.add("naive_bayes")
    expect(app.panel).to_contain_text("9/14")
    app.add("one_r")
    app.rail.locator(".method-name", has_text="Naive Bayes").click()
    # Both clicks land before the engine has answered the first.
    app.page.get_by_role("button", name="Remove ID3").evaluate("(it) => (it.click(), it.click())")
    app.settle()
    expect(app.rail.locator(".method-name b")).to_have_text(["Naive Bayes", "1R"])
    expect(app.panel.locator(".result-head h2")).to_have_text("Naive Bayes")


def test_names_that_look_like_markup_stay_text(app):
    names = ["<b>x</b>", "a_b$", "=1+1", "<15.75"]
    lines = [
        f"{position + copy / 10},{name}" for position, name in enumerate(names) for copy in range(4)
    ]
    app.visit().upload("odd.csv", "\n".join(["<img src=x>,\\frac{", *lines]))
    app.figure("Decision tree").get_by_role("button", name="<img src=x>").first.click()
    for name in names:
        expect(app.figure("Decision tree")).to_contain_text(name)
    expect(app.working).to_contain_text("<img src=x>")
    expect(app.page.locator("img, .katex-error")).to_have_count(0)


def test_a_dead_worker_is_restarted_and_nothing_is_lost(app):
    app.visit().upload("iris.csv", to_csv(engine.sample("iris")))
    app.figure("Decision tree").wait_for()
    app.page.workers[-1].evaluate("setTimeout(() => close())")
    expect(app.alert).to_contain_text("restarted")
    app.tab("Evaluation")
    expect(app.figure("ROC curve")).to_be_visible()


@pytest.mark.parametrize("refused", [".whl", ".wasm.bin"])
def test_a_host_that_refuses_a_kind_of_file(browser, refused):
    blocking = [refused]
    with (
        hosting(refuses=lambda path: path.endswith(tuple(blocking))) as site,
        browser.new_context() as context,
    ):
        app = App(context.new_page(), site)
        app.page.goto(f"{site}?sample=weather&lang=en")
        if refused == ".wasm.bin":
            expect(app.page.locator("html")).to_have_attribute("data-engine", "failed")
            expect(app.alert).to_contain_text("pyodide.asm.wasm.bin: HTTP 403")
            blocking.clear()
            app.press("Retry")
        expect(app.figure("Decision tree")).to_be_visible()


def test_a_long_test_gets_a_second_worker_and_cancel_ends_it(app):
    table = random_table(0, rows=3000, numeric=8, nominal=0)
    app.page.add_init_script("Object.defineProperty(navigator, 'hardwareConcurrency', {value: 2})")
    app.visit().upload("wide.csv", to_csv(table))
    app.press("Remove C4.5")
    app.set("Folds", 40)
    with app.page.expect_worker():
        app.rail.locator("button.add").last.click()
        app.page.locator("[data-method=random_forest]").click()
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    # A change made meanwhile waits its turn, and is not lost with the run that is cancelled.
    app.page.get_by_label("Folds").fill("2")
    app.page.get_by_label("Folds").blur()
    app.press("Cancel")
    app.press("Train")
    expected = engine.evaluate("random_forest", table, k=2).accuracy
    expect(app.rail).to_contain_text(f"{expected:.1%}")
    assert len(app.page.workers) == 1


@pytest.mark.parametrize(
    ("sample", "task"),
    [("iris", "classification"), ("auto_mpg", "regression"), ("iris", "clustering")],
)
def test_every_method_runs_in_the_trimmed_python_of_the_page(app, sample, task):
    needs_more = {"multinomial_bayes", "typed_rules"}
    methods = [each for each in engine.methods() if engine.create(each).can(task)]
    methods = [each for each in methods if each not in needs_more]
    app.visit(f"sample={sample}&method={','.join(methods)}&tab=evaluation&lang=it")
    expect(app.rail.locator(".method-name").filter(has_text=re.compile(r"\d,\d"))).to_have_count(
        len(methods)
    )
    app.settle()
    expect(app.rail.locator(".refused")).to_have_count(0)
