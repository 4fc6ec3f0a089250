"""What only macOS does. The fakes, held to pyobjc's metadata, are the judge."""

import ast
import re
from pathlib import Path

import pytest

from contract.driving import Form
from contract.simulation import App, NoGuardian, Widget
from macos import fake_ax
from macos.metadata import StrictModule
from macos.simulated import simulated_macos
from polysight.model.detections import Action, State
from polysight.model.errors import ActionFailedError, NotSentError, SourceUnavailableError
from polysight.model.geometry import Point, Rect
from polysight.platforms import macos
from polysight.platforms.macos import keys
from polysight.platforms.macos.desktop import MacPlatform
from polysight.platforms.macos.native import Frameworks
from support import eventually

PLACE = Rect(10, 10, 200, 100)
SOURCES = [path.read_text("utf-8") for path in Path(macos.__file__).parent.glob("*.py")]


@pytest.fixture
def sim():
    with simulated_macos() as simulated:
        yield simulated


@pytest.fixture
def form(sim, tmp_path):
    with Form(sim, tmp_path) as opened:
        yield opened


def test_the_fakes_refuse_a_wrong_name_count_or_type(sim):
    ax, element = StrictModule("HIServices", sim.ax), fake_ax.AXUIElement(None)
    with pytest.raises(AttributeError):
        ax.AXUIElementCopyAttribute(element, "AXRole", None)
    for arguments in ((element, "AXRole"), (element, 5, None), ("app", "AXRole", None)):
        with pytest.raises(AssertionError, match="AXUIElementCopyAttributeValue takes"):
            ax.AXUIElementCopyAttributeValue(*arguments)


def test_every_ax_name_in_the_source_is_one_of_apples():
    literals = [
        node.value
        for source in SOURCES
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and re.fullmatch(r"(AX\w+ ?)+", str(node.value))
    ]
    names = {name for literal in literals for name in literal.split()}
    assert len(names) > 100
    assert names - fake_ax.declared() == set()


def test_every_framework_name_in_the_source_is_one_of_pyobjcs():
    modules = {"ax": "HIServices", "quartz": "Quartz", "core": "CoreFoundation"}
    modules |= {"appkit": "AppKit", "kit": "ScreenCaptureKit", "capture": "ScreenCaptureKit"}
    pattern = rf"\b_?({'|'.join(modules)})\.((?:k|AX|C[FG]|NS|SC)[A-Z]\w+)"
    used = {pair for source in SOURCES for pair in re.findall(pattern, source)}
    assert len(used) > 80

    class Anything:
        def __getattr__(self, name):
            return print

    missing = {n for m, n in used if not hasattr(StrictModule(modules[m], Anything()), n)}
    assert missing == set()


def test_without_pyobjc_the_diagnosis_says_so():
    def load(name):
        raise ImportError(f"No module named {name!r}")

    platform = MacPlatform(Frameworks(load), NoGuardian(), {})
    assert all(not check.ok and "pyobjc" in check.detail for check in platform.diagnose())
    platform.close()


def test_the_missing_accessibility_permission_is_named(sim, form):
    save, window = form.controls()["Save"], form.window
    sim.ax.trusted = False
    for attempt in (
        form.read,
        lambda: form.click(save),
        lambda: form.perform(save, Action.INVOKE),
        lambda: form.platform.windows.activate(window),
    ):
        with pytest.raises(SourceUnavailableError, match="Privacy & Security > Accessibility"):
            attempt()
    assert form.window.id == window.id
    (fault,) = (check for check in form.platform.diagnose() if not check.ok)
    assert "System Settings" in fault.remedy


def test_without_screen_recording_only_captures_fail(sim, form):
    sim.quartz.may_capture = False
    for _ in range(2):
        with pytest.raises(SourceUnavailableError, match="Privacy & Security > Screen Recording"):
            form.platform.screen.capture(PLACE)
    assert sim.quartz.capture_requests == 1
    assert form.window.title == "Form"
    assert "Save" in form.controls()


@pytest.mark.parametrize("engine", ["ScreenCaptureKit", "Quartz"])
def test_points_become_retina_pixels_across_monitors(sim, form, engine):
    if engine == "Quartz":
        del sim.kit.SCScreenshotManager
    form.platform.windows.move(form.window, Point(-180, 300))
    pad = form.controls()["Pad"].bounds
    frame = form.platform.screen.capture(pad.grown(10))
    assert (form.platform.screen.engine, frame.scale) == (engine, 2)
    assert (frame.crop(pad.grown(-3)).pixels == (255, 224, 128)).all()
    assert (frame.pixels[:10] == 240).all()
    assert [monitor.scale for monitor in form.platform.windows.monitors()] == [2, 1]


def test_an_elements_attributes_come_in_one_call(sim, form):
    form.controls()
    sim.ax.calls.clear()
    form.now(form.controls()["Save"])
    assert not {"AXTitle", "AXValue", "AXPosition", "AXEnabled"} & set(sim.ax.calls)


def test_a_window_that_only_one_attribute_lists_is_found(sim, form):
    lost = form.app.open("Lost", PLACE, Widget("Button", "Here", Rect(0, 0, 40, 20)))
    sim.ax.app_attributes[form.app.pid] = {
        "AXWindows": [],
        "AXChildren": [],
        "AXFocusedWindow": None,
        "AXMainWindow": lost,
    }
    assert "Here" in form.controls(form.titled("Lost"))


def test_windows_with_one_title_and_place_keep_their_own_trees(sim, form):
    twins = [form.app.open("Twin", PLACE, Widget("Button", name, PLACE)) for name in "AB"]
    for front in (twins[1], twins[0]):
        sim.desk.activate(front)
        listed = {window.id: window for window in form.platform.windows.windows()}
        assert [list(form.controls(listed[twin.id])) for twin in twins] == [["A"], ["B"]]


def test_a_sheet_is_a_modal_window_of_its_owner_and_has_the_focus(form):
    owner, button = form.app.windows[0], Widget("Button", "Discard", Rect(0, 0, 40, 20))
    form.app.open("Sheet", PLACE, button, owner=owner, native={"AXRole": "AXSheet"})
    sheet = eventually(lambda: (found := form.titled("Sheet")).modal and found)
    assert (sheet.kind, sheet.owner, form.platform.windows.focused()) == (
        "dialog",
        owner.id,
        sheet.id,
    )
    assert "Discard" in form.controls(sheet)
    assert "Discard" not in form.controls()


def test_an_open_menu_is_found_by_a_hit_test(form):
    item = Widget("MenuItem", "Copy", Rect(0, 0, 200, 100))
    form.app.open("Context", PLACE, item, native={"AXRole": "AXMenu", "layer": 101})
    popup = form.titled("Context")
    assert popup.kind == "popup"
    assert [d.kind for d in form.read(popup).detections] == ["Window", "Menu", "MenuItem"]


def test_the_menu_bar_is_listed_under_the_main_window(sim, form):
    quit_item = Widget("MenuItem", "Quit", None)
    title = Widget("MenuBarItem", "File", Rect(0, 0, 40, 24))
    title.add(Widget("Menu", "", None, children=[quit_item]))
    bar = Widget("MenuBar", "Bar", Rect(900, -300, 1920, 24), children=[title])
    bar.parent = form.app.windows[0]
    sim.ax.app_attributes[form.app.pid] = {"AXMenuBar": bar}
    controls = form.controls()
    assert controls["File"].visible and "Quit" not in controls
    hidden = form.read(hidden=True).detections[-1]
    assert (hidden.name, State.HIDDEN in hidden.states) == ("Quit", True)
    form.perform(hidden, Action.INVOKE)
    assert form.log.entries(event="press", name="Quit")


def test_overlays_neither_cover_nor_take_clicks(sim, form):
    system, spot = App(sim.desk, form.log), form.window.bounds.center
    see_through = {"AXRole": "AXGroup", "click-through": True}
    system.open("Dock", sim.desk.monitors[1], native={"layer": 20, **see_through})
    system.open("Faded", form.window.bounds, native={"alpha": 0.0, **see_through})
    system.open("Badge", form.window.bounds, native={"layer": 3, **see_through})
    assert [window.title for window in form.platform.windows.windows()] == ["Badge", "Form"]
    # The system's hit test gets half a second, which a busy machine can miss.
    assert eventually(lambda: form.platform.windows.window_at(spot) == form.window.id)


def test_a_process_without_a_tree_is_not_taken_for_frozen(form):
    window = form.window
    form.app.running = False
    reading = form.read(window)
    assert (reading.coverage.frozen, reading.coverage.reasons, reading.note) == (
        set(),
        [],
        'no tree for "Form"',
    )
    assert form.platform.windows.responds(window, 1)


def test_electrons_switch_is_set_once(sim, form):
    switches = sim.ax.app_attributes[form.app.pid] = {"AXManualAccessibility": False}
    form.read()
    form.read()
    assert switches == {"AXManualAccessibility": True}
    assert sim.ax.calls.count("set AXManualAccessibility") == 1


def test_web_content_is_left_to_the_pointer(sim, form):
    page = Widget("Document", "Page", Rect(0, 0, 200, 900))
    page.add(Widget("Button", "Pay", Rect(0, 500, 50, 20)))
    page.add(Widget("Edit", "Card", Rect(0, 0, 50, 20), ""))
    form.app.windows[0].add(Widget("Pane", "View", PLACE, children=[page], scrolled=0))
    found = {d.name: d for d in form.read(hidden=True).detections}
    assert found["Page"].bounds == found["View"].bounds
    assert Action.SET_TEXT not in found["Card"].actions
    with pytest.raises(NotSentError):
        form.perform(found["Pay"], Action.INVOKE)
    assert "AXPress" not in sim.ax.calls
    form.perform(found["Pay"], Action.SCROLL_INTO_VIEW)
    form.click(form.now(found["Pay"]))
    assert form.log.entries(event="press", name="Pay")


def test_an_error_from_a_press_never_invites_a_second_one(sim, form):
    sim.ax.faults["AXPress"] = fake_ax.error("ActionUnsupported")
    with pytest.raises(ActionFailedError, match="after acting"):
        form.perform(form.controls()["Save"], Action.INVOKE)


def test_a_field_is_named_by_its_label(form):
    label = form.app.windows[0].add(Widget("Text", "", PLACE, "Street:"))
    native = {"AXTitleUIElement": label, "AXPlaceholderValue": "Required", "AXIdentifier": "_NS:9"}
    form.app.windows[0].add(Widget("Edit", "", PLACE, "", native=native))
    found = form.read().detections[-1]
    assert (found.name, found.labels, found.native_id) == ("Street:", ("Required",), "")


@pytest.mark.parametrize(
    ("layout", "code"),
    [
        (keys.US_PLAIN, 12),
        (keys.US_PLAIN.translate(str.maketrans("aq", "qa")), 0),
        (re.sub("[a-z]", "я", keys.US_PLAIN), 12),
    ],
    ids=["US", "French", "Russian"],
)
def test_a_shortcut_follows_the_layout(sim, form, layout, code):
    sim.quartz.layout = layout
    form.input.press(("Meta", "q"))
    assert [event.code for event in sim.quartz.posted] == [55, code, code, 55]


def test_apps_are_asked_for_the_focus_when_the_system_will_not_say(sim, form, tmp_path_factory):
    sim.ax.faults["AXFocusedApplication"] = fake_ax.error("CannotComplete")
    with Form(sim, tmp_path_factory.mktemp("other"), "Other") as other:
        assert form.platform.windows.focused() == other.window.id
        sim.ax.app_attributes[other.app.pid] = {"AXFrontmost": False}
        assert form.platform.windows.focused() is None
        sim.ax.app_attributes[form.app.pid] = {"AXFrontmost": True}
        assert form.platform.windows.focused() == form.window.id
