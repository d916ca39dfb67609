"""Saved work, links, project files and exports."""

import json
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import engine
from e2e.app import App
from engine.experiment.project import Project
from engine.io.writing import to_csv
from engine.service.command_line import main

IRIS = to_csv(engine.sample("iris"))


@pytest.fixture
def worked(app):
    """An uploaded file, two models, four folds, and a working on show."""
    app.visit().upload("flowers.csv", IRIS)
    app.add("naive_bayes")
    app.set("Folds", 4)
    app.press("Train")
    app.tab("Evaluation")
    app.panel.locator("td .linked").first.click()
    app.working.locator(".katex").first.wait_for()
    app.settle()
    return app


def shown(app):
    app.working.locator(".katex").first.wait_for()
    app.panel.locator("td").first.wait_for()
    app.settle()
    return [part.text_content() for part in (app.panel.locator("table").first, app.working)]


def link_of(app):
    expect(app.page.get_by_label("Link", exact=True)).to_have_value(re.compile("#link="))
    return app.page.get_by_label("Link", exact=True).input_value()


def test_a_link_and_a_project_file_give_the_same_numbers_in_a_fresh_profile(worked, fresh, capsys):
    numbers = shown(worked)
    worked.press("Share")
    bare = link_of(worked)
    worked.set("Put my data in the link", True)
    whole = link_of(worked)
    assert len(bare) < len(whole) - 500
    worked.press("Close", worked.page.get_by_role("dialog"))
    worked.press("Export")
    project = worked.download(".chalkmine")

    other = fresh()
    other.page.goto(whole)
    assert shown(other) == numbers
    other.page.goto(bare)
    expect(other.alert).to_contain_text("flowers.csv")
    other.upload("wrong.csv", b"")
    expect(other.alert).to_contain_text(re.compile("empty.*flowers.csv"))
    other.upload("copy.csv", IRIS)
    expect(other.panel.locator("table").first).to_have_text(numbers[0])

    another = fresh().visit()
    another.upload("flowers.chalkmine", project.read_bytes())
    assert shown(another) == numbers
    another.upload("cut.chalkmine", project.read_bytes()[:-40])
    expect(another.alert).to_contain_text("not a whole Chalkmine project")

    assert main(["run", str(project), "--json"]) == 0
    for model in json.loads(capsys.readouterr().out)["models"]:
        assert f"{model['evaluation']['accuracy']:.1%}" in numbers[0]


def test_work_survives_a_reload_another_tab_and_a_link_until_it_is_erased(worked):
    numbers, state = shown(worked), worked.page.evaluate("history.state")
    # A duplicated tab starts from the same history entry.
    twin = App(worked.page.context.new_page(), worked.site)
    twin.page.add_init_script(f"history.state || history.replaceState({json.dumps(state)}, '')")
    twin.visit()
    twin.press("Remove Naive Bayes")
    twin.page.wait_for_function("(old) => history.state.work !== old.work", arg=state)
    twin.page.close()
    worked.page.reload()
    assert shown(worked) == numbers

    worked.visit("sample=weather")
    worked.press("Chalkmine: choose other data")
    expect(worked.page.locator(".saved-work li")).to_have_count(2)
    worked.page.locator(".saved-work button", has_text="Naive Bayes").click()
    assert shown(worked) == numbers

    worked.press("Chalkmine: choose other data")
    worked.press("Erase everything kept in this browser")
    # Clearing the history entry counts as a navigation, and comes before the reload.
    with worked.page.expect_event("load"):
        worked.page.get_by_role("button", name="Erase everything", exact=True).click()
    worked.visit()
    expect(worked.page.locator(".samples")).to_be_visible()
    expect(worked.page.locator(".saved-work")).to_have_count(0)


def test_a_link_without_data_keeps_column_edits_and_asks_for_each_file(app):
    edits = [
        {"edit": "rename_column", "column": "species", "name": "kind"},
        {"edit": "set", "row": 0, "column": "kind", "text": "private"},
    ]
    experiment = {
        "data": {"source": "file:1/train.csv", "target": "kind", "edits": edits},
        "models": ["one_r"],
        "evaluation": {"method": "test_file", "params": {"file": "file:2/test.csv"}},
    }
    app.page.goto(f"{app.site}#link={Project(experiment).to_link()}")
    for name, content in [("train.csv", IRIS), ("test.csv", IRIS.replace("species", "kind"))]:
        expect(app.alert).to_contain_text(name)
        app.upload(name, content)
    expect(app.rail).to_contain_text("%")
    app.press("Share")
    shared = Project.from_link(link_of(app).partition("#link=")[2])
    assert (shared.experiment["data"]["edits"], shared.files) == (edits[:1], {})


def test_undo_returns_to_other_work_without_overwriting_this(app):
    home, saved = "Chalkmine: choose other data", app.page.locator(".saved-work li")
    app.visit("sample=weather&method=id3").add("one_r")
    app.press(home)
    app.page.locator(".samples button").first.click()
    app.add("naive_bayes")
    app.press(home)
    saved.get_by_role("button", name="1R").click()
    app.settle()
    app.press("Undo")
    app.press("Remove ID3")
    app.press(home)
    expect(saved).to_have_text([re.compile("[^3] · Naive Bayes"), re.compile("ID3 · 1R")])


def test_full_storage_is_reported(app):
    app.visit()
    origin = app.page.evaluate("location.origin")
    session = app.page.context.new_cdp_session(app.page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    app.upload("flowers.csv", IRIS)
    expect(app.page.get_by_text("storage is full")).to_be_visible()


def test_pictures_and_tables_are_saved_with_their_names_as_text(app):
    names = ["<b>x</b>", "=1+1"]
    app.visit().upload("odd.csv", "size,kind\n" + f"1,{names[0]}\n9,{names[1]}\n" * 6)
    for tab, title in [("Model", "Decision tree"), ("Evaluation", "ROC curve")]:
        app.tab(tab)
        drawing = ElementTree.parse(app.download("Save as SVG", app.figure(title))).getroot()
        assert title in drawing.itertext()
        assert tab != "Model" or set(names) <= set(drawing.itertext())
        assert app.download("Save as PNG", app.figure(title)).read_bytes().startswith(b"\x89PNG")
    matrix = app.panel.locator(".table", has_text="=1+1").last
    assert "'=1+1" in app.download("Save as CSV", matrix).read_text(encoding="utf-8")
    app.press("Export")
    assert "&lt;b&gt;x&lt;/b&gt;" in app.download("HTML").read_text(encoding="utf-8")
