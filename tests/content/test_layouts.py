"""The ways in which pages lay out a table."""

import pytest

from support.signals import launch_firefox

HEAD = "<thead><tr><th>Name<th>Amount</thead>"
NUMBERED = [[f"n{number}", str(number)] for number in range(40)]


def boxes(cells, role=""):
    return "".join(f'<div {role and f"role={role}"} style="width:90px">{c}</div>' for c in cells)


def line(*cells, role="", style=""):
    return f'<div {role and "role=row"} style="display:flex;{style}">{boxes(cells, role)}</div>'


def pinned(header, *cells):
    rows = "".join(line(cell, role="gridcell") for cell in cells)
    head = line(header, role="columnheader")
    return f'<div role=rowgroup style="display:inline-block">{head}{rows}</div>'


def scrolled(body):
    return f'<div id=view style="height:150px;overflow:auto"><table id=t>{HEAD}{body}</table></div>'


GROUPS = (
    f"<table id=t>{HEAD}<tr><th colspan=2>Europe<tr><td rowspan=2>Ann<td>1<tr><td>2</table>",
    [["Europe", "Europe"], ["Ann", "1"], ["Ann", "2"]],
)
STICKY_TOTAL = (
    scrolled(
        "".join(f"<tr><td>{name}<td>{amount}" for name, amount in NUMBERED)
        + '<tr style="position:sticky;bottom:0"><td>Total<td>780'
    ),
    [*NUMBERED, ["Total", "780"]],
)
LOADS_AT_REST = (
    scrolled("<tbody id=rows></tbody>")
    + """<script>let made = 0, timer;
const more = () => { do rows.innerHTML += `<tr><td>n${made}<td>${made}`; while (++made % 20) };
const atEnd = () => view.scrollTop + view.clientHeight > view.scrollHeight - 30;
view.onscroll = () => {
  clearTimeout(timer);
  timer = setTimeout(() => made < 40 && atEnd() && more(), 200);
};
more()</script>""",
    NUMBERED,
)
LAYOUTS = {
    "groups": GROUPS,
    "row headers": (
        f"<table id=t>{HEAD}<tr><th>Ann<td><input><tr><th>Bo<td><input value=2></table>",
        [["Ann", ""], ["Bo", "2"]],
    ),
    "sticky total": STICKY_TOTAL,
    "loads at rest": LOADS_AT_REST,
    "grouped boxes": (
        f"<div id=t>{line('Name', 'Amount')}<div>{line('Ann', 1)}{line('Bo', 2)}</div></div>",
        [["Ann", "1"], ["Bo", "2"]],
    ),
    "CSS grid": (
        '<div id=t style="display:grid;grid-template-columns:90px 90px">'
        f"{boxes(['Name', 'Amount', 'Ann', '', 'Bo', 2])}</div>",
        [["Ann", ""], ["Bo", "2"]],
    ),
    "pinned columns": (
        f"<div id=t role=grid>{pinned('Name', 'Ann', 'Bo')}{pinned('Amount', 1, 2)}</div>",
        [["Ann", "1"], ["Bo", "2"]],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout(browser, site, layout):
    page, rows = LAYOUTS[layout]
    browser.goto(site.add(page))
    table = browser.locator("css:#t").table(header=True)
    assert (table.columns, table.rows, table.complete) == (["Name", "Amount"], rows, True)


def test_a_table_in_a_scroller_is_one_table(browser, site):
    browser.goto(site.add(STICKY_TOTAL[0]))
    assert browser.get_by_role("table").count() == 1


def test_columns_that_are_made_as_they_come_into_view(browser, site):
    page = """<div id=t role=grid style="height:99px;width:400px;overflow:auto">
<div id=wide style="width:1200px;height:40px;position:relative"></div></div><script>
const cell = (y, x) => `<div role=${y ? "gridcell" : "columnheader"} aria-colindex=${x + 1}
  style="position:absolute;left:${x * 100}px;width:100px">${y}-${x}</div>`;
const shown = () => [0, 1, 2, 3].map((x) => x + Math.round(t.scrollLeft / 100));
t.onscroll = () => wide.innerHTML = [0, 1].map((y) => `<div role=row style="height:20px">
  ${shown().map((x) => cell(y, x)).join("")}</div>`).join("");
t.onscroll()</script>"""
    browser.goto(site.add(page))
    table = browser.locator("css:#t").table()
    assert [table.columns, *table.rows] == [[f"{y}-{x}" for x in range(12)] for y in range(2)]


@pytest.mark.heavy
def test_a_grid_that_redraws_as_the_wheel_turns(browser, site):
    page = """<div id=t role=grid style="height:220px;width:300px;overflow:hidden"></div><script>
let first = 0;
const row = (role, ...cells) => `<div role=row style="display:flex;height:20px">
  ${cells.map((text) => `<div role=${role} style="width:90px">${text}</div>`).join("")}</div>`;
const draw = () => t.innerHTML = row("columnheader", "Name", "Amount") +
  Array.from({length: 10}, (_, n) => row("gridcell", `n${first + n}`, first + n)).join("");
t.onwheel = (event) => {
  event.preventDefault();
  first = Math.max(0, Math.min(30, first + 3 * Math.sign(event.deltaY)));
  draw();
};
draw()</script>"""
    browser.goto(site.add(page))
    table = browser.get_by_role("grid").table()
    assert (table.columns, table.rows, table.complete) == (["Name", "Amount"], NUMBERED, True)


@pytest.mark.heavy
@pytest.mark.parametrize("layout", ["groups", "sticky total", "loads at rest"])
def test_a_layout_in_firefox(screen, site, tmp_path, layout):
    page, rows = LAYOUTS[layout]
    with launch_firefox(screen, site.add(page), tmp_path / "profile") as firefox:
        table = firefox.get_by_role("table").table()
        assert (table.columns, table.rows, table.complete) == (["Name", "Amount"], rows, True)


@pytest.mark.heavy
def test_a_cell_beside_a_spanned_one_in_firefox(screen, site, tmp_path):
    with launch_firefox(screen, site.add(GROUPS[0]), tmp_path / "profile") as firefox:
        assert (
            firefox.get_by_role("table").cell(column="Name", where={"Amount": "2"}).text() == "Ann"
        )


@pytest.mark.heavy
def test_rows_that_firefox_has_not_laid_out_are_not_taken_for_empty(screen, site, tmp_path):
    late = "content-visibility:auto;contain-intrinsic-size:auto 30px"
    rows = [[f"n{number}", str(number)] for number in range(120)]
    body = "".join(line(*row, role="cell", style=late) for row in rows)
    page = f"<div role=table>{line('Name', 'Amount', role='columnheader')}{body}</div>"
    with launch_firefox(screen, site.add(page), tmp_path / "profile") as firefox:
        found = firefox.get_by_role("table")
        found.scroll_into_view()
        table = found.table()
        assert (table.rows, table.complete) == (rows, True)
