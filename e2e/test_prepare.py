"""Preparing and exploring data in the page."""

from playwright.sync_api import expect


def italian_export():
    """As Excel saves it in Italy. The outcome follows the weight, and some cells are empty."""
    lines = ["Visite di controllo 2024;;;", "età;città;peso;esito"]
    for row in range(40):
        weight = f"{50 + row * 1.1:.1f}".replace(".", ",")
        age = "" if row % 9 == 4 else 20 + row * 7 % 45
        city = "" if row % 13 == 6 else ("Forlì", "Cantù", "Roma")[row % 3]
        lines.append(f"{age};{city};{weight};{'sì' if row >= 20 else 'no'}")
    return "\r\n".join(lines).encode("cp1252")


def test_an_italian_export_goes_through_imputation_and_discretization_to_a_tree(app):
    app.visit().upload("visite.csv", italian_export())
    app.add("impute", "step")
    expect(app.panel).to_contain_text("Mean of “età”")
    expect(app.panel.get_by_role("row").filter(has_text="Commonest value")).to_contain_text("Forlì")
    app.add("discretize", "step")
    expect(app.figure("“età” and its cut points")).to_be_visible()
    app.press("Train")
    app.tab("Model")
    for text in ("peso", "71.45]", "sì"):
        expect(app.figure("Decision tree")).to_contain_text(text)


def test_exploring_leads_from_a_number_to_its_calculation(app):
    app.visit("sample=weather_numeric&tab=explore")
    expect(app.figure("temperature").locator("svg rect").first).to_be_attached()
    app.press("73.571", app.panel)
    expect(app.working.locator(".katex").first).to_be_visible()
    expect(app.working).to_contain_text("73.571")
    app.press("Box plots", app.panel)
    expect(app.figure("Box plot of humidity")).to_be_visible()


def test_rows_are_compared_by_the_target_and_tested_once(app):
    app.visit("sample=weather&method=zero_r")
    app.add("deduplicate", "step")
    for name in ("outlook", "play"):
        app.page.get_by_role("checkbox", name=name).check()
    expect(app.panel).to_contain_text("agree on: outlook, play")
    app.press("Train")
    app.tab("Evaluation")
    expect(app.panel).to_contain_text("9 duplicate rows are removed")
