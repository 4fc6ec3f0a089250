"""The real models, on painted screens whose text and bounds are known."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from polysight.model.geometry import Rect
from polysight.sources.pixels import networks
from polysight.sources.pixels.imaging import layout
from polysight.sources.pixels.memo import Memo
from polysight.sources.pixels.ocr import OcrReader, screening
from polysight.sources.pixels.parser import ParserReader
from support.painting import Painting, font, is_near


def read(painting, **options):
    reading = OcrReader().read(painting.scene(**options))
    assert reading.coverage.reasons == []
    return sorted(reading.detections, key=lambda word: word.bounds)


def texts(painting, **options):
    return [word.name for word in read(painting, **options)]


@pytest.fixture
def network_runs(monkeypatch):
    runs, run = [], networks.Network.run
    monkeypatch.setattr(networks.Network, "run", lambda *call: runs.append(1) or run(*call))
    return runs


@pytest.mark.parametrize(
    ("size", "paper", "ink"),
    [
        (11, "white", "black"),
        (13, "#202020", "#e0e0e0"),
        (14, "#eee", "#999"),
        (60, "navy", "gold"),
    ],
)
def test_each_word_has_its_own_tight_bounds(size, paper, ink):
    painting = Painting(16 * size, 3 * size, paper)
    x, boxes = 8, {}
    for word in ("Export", "a", "backup", "2048"):
        boxes[word] = painting.text(x, size // 2, word, size, ink)
        x += round(font(size).getlength(f"{word} "))
    words = read(painting, origin=(-300, 40))
    assert [word.name for word in words] == list(boxes)
    assert all(is_near(word.bounds, boxes[word.name].moved(-300, 40)) for word in words)
    assert {(word.role, word.kind) for word in words} == {("OcrWord", "")}


def test_a_display_at_scale_two_gives_desktop_bounds():
    painting = Painting(400, 120)
    box = painting.text(100, 40, "Settings", 26)
    (word,) = read(painting, origin=(10, 20), scale=2)
    assert word.name == "Settings"
    assert is_near(word.bounds, Rect(*(side // 2 for side in box)).moved(10, 20))


@pytest.mark.parametrize(("size", "family"), [(12, "DejaVu Sans"), (22, "DejaVu Sans:bold")])
def test_the_keys_of_a_calculator(size, family):
    keys = "0123456789+−×÷=%()C./-"
    painting = Painting(50 * len(keys), 50)
    for index, key in enumerate(keys):
        painting.button(Rect(50 * index + 2, 5, 46, 40), key, size=size, family=family)
    assert "".join(texts(painting)) == keys


@pytest.mark.parametrize("drop", [1, 2])
def test_an_underlined_mnemonic_keeps_its_letter(drop):
    painting = Painting(300, 40)
    for x, label in ((10, "File"), (80, "Format"), (180, "Print")):
        painting.text(x, 24, label, anchor="ls")
        painting.draw.line((x, 24 + drop, x + font(13).getlength(label[0]), 24 + drop), "black")
    assert texts(painting) == ["File", "Format", "Print"]


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#202020", "white")])
@pytest.mark.parametrize("top", [20, 21])
def test_a_spelling_checker_s_wave_changes_no_word(paper, ink, top):
    painting = Painting(200, 60, paper)
    box = painting.text(10, top, "Dev Rao", ink=ink)
    wave = [(x, box.bottom + x % 8 * 3 // 4) for x in range(8, box.right + 4, 4)]
    painting.draw.line(wave, "red")
    assert [(w.name, w.bounds.bottom <= box.bottom) for w in read(painting)] == [
        ("Dev", True),
        ("Rao", True),
    ]


@pytest.mark.parametrize("size", [9, 11, 14])
def test_red_words_are_no_wave(size):
    painting = Painting(200, 60, "white")
    painting.text(10, 20 - size, "Amount is missing", size=size)
    painting.text(10, 24, "new sum was zero", ink="red", size=size)
    assert sorted(texts(painting)) == ["Amount", "is", "missing", "new", "sum", "was", "zero"]


def test_the_ends_of_a_grid_s_rules_are_no_dashes():
    painting = Painting(190, 120, "white")
    for row in range(5):
        for x in (10, 96, 182):
            painting.box(Rect(x, 10 + 18 * row, 87, 19), None, "#c6c6c6")
    painting.text(13, 11, "-5")
    painting.text(179, 29, "–", anchor="ra")
    assert texts(painting) == ["-5", "-"]


def test_a_rule_parts_the_words_of_a_table_s_last_row():
    painting = Painting(240, 110, "white")
    painting.box(Rect(10, 68, 221, 30), None, "#b0b0b0")
    for row, number in enumerate(["44", "45"]):
        painting.box(Rect(10, 10 + 29 * row, 25, 30), "#f0f0f0", "#ababab")
        painting.box(Rect(34, 10 + 29 * row, 100, 30), None, "#ababab")
        painting.text(14, 17 + 29 * row, number, size=12)
        painting.text(37, 17 + 29 * row, "Gus", size=12)
    assert texts(painting) == ["44", "45", "Gus", "Gus"]


def test_an_underlined_link_has_no_underscores():
    painting = Painting(300, 40, "white")
    box = painting.text(10, 24, "privacy policy", 15, "blue", anchor="ls")
    painting.draw.line((box.x, 25, box.right, 25), "blue")
    painting.text(180, 24, "file_name", 15, anchor="ls")
    assert texts(painting) == ["privacy", "policy", "file_name"]


@pytest.mark.parametrize("text", ["Hello", "quay 1200", "7", "$5 bill"])
def test_a_caret_changes_no_word_wherever_it_stands(text):
    for position in range(len(text) + 1):
        painting = Painting(160, 40)
        painting.box(Rect(5, 6, 150, 26), "white", "gray")
        painting.text(12, 24, text, 14, anchor="ls")
        x = 12 + round(font(14).getlength(text[:position]))
        painting.draw.line((x, 11, x, 27), "black")
        assert texts(painting) == text.split(), position


@pytest.mark.parametrize(("fill", "ink"), [("#0078d7", "white"), ("#add6ff", "black")])
@pytest.mark.parametrize(("size", "family"), [(12, "Liberation Sans"), (20, "DejaVu Sans")])
def test_selected_text_reads_as_any_other(fill, ink, size, family):
    for before, selected, after in [("", "b", ".txt"), ("PO-", "77", "45"), ("", "4250", "")]:
        text = before + selected + after
        painting, lit = Painting(320, 70), Painting(320, 70, fill)
        painting.box(Rect(10, 10, 280, size + 12), "white", "#888")
        painting.text(16, 14, text, size, family=family)
        lit.text(16, 14, text, size, ink, family)
        ends = [16 + round(font(size, family).getlength(t)) for t in (before, before + selected)]
        box = (ends[0], 13, ends[1], size + 18)
        painting.image.paste(lit.image.crop(box), box)
        assert texts(painting) == [text]


def test_the_words_of_buttons_that_touch_stay_apart():
    painting = Painting(200, 40)
    x = 5
    for label in ("Yes", "No", "All", "1", "2"):
        width = round(font(13).getlength(label)) + 7
        painting.button(Rect(x, 8, width, 22), label, radius=0)
        x += width - 1
    assert texts(painting) == ["Yes", "No", "All", "1", "2"]


@pytest.mark.parametrize("pitch", [14, 15, 16])
def test_lines_that_touch_are_read_apart(pitch):
    painting = Painting(200, 80)
    lines = ["Supply", "Billing", "Shipping", "Total"]
    for number, line in enumerate(lines):
        painting.text(10, 8 + number * pitch, line, 14)
    words = sorted(read(painting), key=lambda word: word.bounds.y)
    assert [word.name.capitalize() for word in words] == lines


def alternatives_of(text, family="DejaVu Sans"):
    painting = Painting(200, 40)
    painting.text(10, 10, text, family=family)
    (word,) = read(painting)
    assert 0.5 < word.confidence <= 1
    return {word.name, *word.alternatives}


@pytest.mark.parametrize("family", ["DejaVu Sans", "DejaVu Sans:bold"])
def test_a_word_that_could_be_another_says_so(family):
    for shown, twin in (("PO-10O1", "PO-1001"), ("PO-1001", "PO-10O1"), ("12O4", "1204")):
        assert {shown, twin} <= alternatives_of(shown, family)
    for plain in ("Invoice", "Hello", "1,200.50", "Sheet1", "2048"):
        assert alternatives_of(plain, family) == {plain}


def test_an_i_that_could_be_a_1_is_a_doubtful_1_in_a_number():
    painting = Painting(120, 36)
    painting.text(10, 10, "11111", 11, family="DejaVu Sans:bold")
    (word,) = read(painting)
    assert word.name == "11111"
    assert "11i11" in word.alternatives


@pytest.mark.parametrize(
    ("family", "lines"),
    [
        ("DejaVu Sans", ["Сохранить как", "Сервер", "Copy", "Имя файла:", "Отчёт PDF 2024"]),
        ("Noto Sans CJK KR", ["다른 이름으로 저장", "취소", "Open file"]),
    ],
)
def test_cyrillic_and_korean_are_read_once_they_are_sought(family, lines):
    painting = Painting(300, 30 * len(lines))
    boxes = [painting.text(10, 30 * n + 4, line, 14, family=family) for n, line in enumerate(lines)]
    reader = OcrReader()
    for sought in (lines[:1], []):
        words = reader.read(painting.scene(sought=sought)).detections
        assert [word.name for word in words] == " ".join(lines).split()
    assert is_near(Rect.around(word.bounds for word in words[: len(lines[0].split())]), boxes[0])


def test_a_script_that_cannot_be_read_is_no_proof_of_absence(tmp_path):
    painting, _ = three_words()
    reading = OcrReader({"PATH": str(tmp_path)}).read(painting.scene(sought=["Отмена"]))
    assert len(reading.detections) == 3
    assert "needs Tesseract" in reading.coverage.reasons[0]


def add_words(painting, added, monkeypatch):
    """Read after each word. Gives the last words read, and the largest area laid out again."""
    reader, areas, edges_of = OcrReader(), [], layout.edges_of
    reader.read(painting.scene())
    monkeypatch.setattr(layout, "edges_of", lambda *a: areas.append(a[0].size) or edges_of(*a))
    for x, y, word in added:
        painting.text(x, y, word)
        words = reader.read(painting.scene()).detections
    largest = max(areas)
    fresh = reader.read(painting.scene(fresh=True)).detections
    assert [(w.name, w.bounds) for w in words] == [(w.name, w.bounds) for w in fresh]
    return [word.name for word in words], largest


def test_typing_lays_out_only_its_field_again(monkeypatch):
    painting = Painting(600, 400)
    painting.text(20, 200, "Total")
    painting.box(Rect(20, 20, 200, 28), "white", "gray")
    words, largest = add_words(painting, [(26, 26, "order"), (70, 26, "77")], monkeypatch)
    assert largest < 10_000
    assert words == ["order", "77", "Total"]


def test_a_change_outside_any_box_lays_out_only_its_line_again(monkeypatch):
    painting = Painting(900, 600)
    painting.text(20, 300, "Total")
    painting.text(20, 20, "Copied")
    words, largest = add_words(painting, [(70, 20, "12"), (92, 20, "files")], monkeypatch)
    assert largest < 20_000
    assert words == ["Copied", "12", "files", "Total"]


def test_icons_and_marks_are_no_letters():
    painting = Painting(400, 40)
    draw = painting.draw
    draw.ellipse((10, 12, 21, 23), outline="black", width=2)
    draw.line((20, 22, 25, 27), "black", 2)
    for y in (13, 18, 23):
        draw.rectangle((60, y, 74, y + 1), "black")
    draw.polygon([(110, 16), (120, 16), (115, 22)], "black")
    draw.rectangle((160, 12, 174, 26), "white", "gray")
    painting.text(180, 12, "Wrap")
    draw.ellipse((260, 12, 274, 26), "white", "gray")
    painting.text(280, 12, "Large")
    assert texts(painting) == ["Wrap", "Large"]


def test_text_on_a_dotted_canvas():
    painting = Painting(1200, 800, "white")
    painting.draw.point([(x, y) for x in range(0, 1200, 6) for y in range(0, 800, 6)], "gray")
    painting.button(Rect(500, 300, 120, 40), "Start")
    assert texts(painting) == ["Start"]


def test_text_on_a_picture():
    chance = random.Random(3)
    painting = Painting(420, 160)
    for _ in range(4000):
        x, y, tone = chance.randrange(20, 390), chance.randrange(20, 130), chance.randrange(140)
        painting.draw.ellipse((x, y, x + 9, y + 9), (tone, chance.randrange(140), 90))
    box = painting.text(90, 60, "Checkout", 26, "white", "DejaVu Sans:bold")
    (word,) = read(painting)
    assert word.name == "Checkout"
    assert is_near(word.bounds, box, slack=12)


@pytest.mark.parametrize("reader", [OcrReader(), ParserReader({})], ids=["o", "p"])
def test_empty_and_odd_pictures_are_valid(reader):
    for size in ((1, 1), (1, 300), (300, 1), (2, 2), (800, 600)):
        reading = reader.read(Painting(*size).scene())
        assert (reading.detections, reading.coverage.reasons) == ([], [])
    chance = np.random.default_rng(5)
    for _ in range(25):
        width, height = chance.integers(1, 90, 2).tolist()
        painting = Painting(width, height)
        cells = chance.integers(0, 2, (height // 5 + 1, width // 7 + 1), np.uint8) * 255
        painting.image.paste(Image.fromarray(cells).resize((width, height), 0))
        for found in reader.read(painting.scene()).detections:
            assert found.bounds.area and Rect(0, 0, width, height).encloses(found.bounds)


def three_words():
    painting = Painting(600, 60)
    return painting, [
        painting.text(20 + 200 * n, 20, w) for n, w in enumerate(("one", "two", "six"))
    ]


def test_only_the_regions_are_recognised(network_runs):
    painting, (one, _, six) = three_words()
    regions = [one.grown(4), one.grown(9), six.grown(2), Rect(300, 9, 1, 1), Rect(900, 0, 9, 9)]
    assert texts(painting, regions=regions) == ["one", "six"]
    assert len(network_runs) == 2
    assert texts(painting, regions=[]) == []


def test_a_word_under_or_cut_by_a_cover_is_left_out():
    painting, (one, two, _) = three_words()
    assert texts(painting, covers=[one.grown(5), Rect(two.center.x, 0, 90, 60)]) == ["six"]


def test_a_missed_deadline_gives_what_is_known_and_says_so():
    painting, _ = three_words()
    reader = OcrReader()
    reader.read(painting.scene())
    painting.text(120, 20, "new")
    late = reader.read(painting.scene(seconds=0))
    assert {word.name for word in late.detections} == {"one", "two", "six"}
    assert "time ran out" in late.coverage.reasons[0]
    assert len(reader.read(painting.scene()).detections) == 4


def test_only_new_ink_reaches_the_network(network_runs):
    painting, _ = three_words()
    reader = OcrReader()
    reader.read(painting.scene())
    scrolled = Painting(600, 90)
    scrolled.image.paste(painting.image, (0, 17))
    scrolled.text(120, 50, "Total")
    network_runs.clear()
    assert len(reader.read(scrolled.scene()).detections) == 4
    assert len(network_runs) == 1
    reader.read(scrolled.scene(fresh=True))
    assert len(network_runs) == 5


@pytest.mark.parametrize("make", [OcrReader, lambda: ParserReader({})], ids=["o", "p"])
def test_cached_equals_fresh_through_random_changes(make):
    chance = random.Random(11)
    painting, reader, listed = Painting(360, 160), make(), 0

    def some_box(largest):
        sides = (chance.randrange(20, largest), chance.randrange(16, largest // 2))
        return Rect(chance.randrange(300), chance.randrange(130), *sides)

    def seen(**options):
        found = reader.read(painting.scene(**options)).detections
        return [(d.role, d.name, d.bounds, d.states, d.attributes) for d in found]

    for _ in range(24):
        box, label = some_box(110), chance.choice(["Save", "OK", "17", "Open file", "7"])
        match chance.randrange(5):
            case 0:
                painting.button(box, label, chance.choice(["white", "#ccc", "#8cf"]))
            case 1:
                painting.box(box, "#f0f0f0")
            case 2:
                painting.image.paste(painting.image.copy(), (0, chance.randrange(-20, 20)))
            case 3:
                painting.draw.point(box.center, "black")
            case _:
                painting.text(box.x, box.y, label)
        for options in ({}, {"regions": [some_box(300)], "covers": [some_box(90)]}):
            cached = seen(origin=(box.x % 3, 0), **options)
            assert cached == seen(origin=(box.x % 3, 0), fresh=True, **options)
            listed += len(cached)
    assert listed > 24, "too little was listed for the comparison to mean anything"


def test_a_memo_forgets_what_was_used_longest_ago():
    memo = Memo(2)
    memo.put("a", 1)
    memo.put("b", 2)
    memo.get("a")
    memo.put("c", 3)
    assert (len(memo), memo.get("a"), memo.get("b"), memo.get("c")) == (2, 1, None, 3)


def test_several_threads_read_what_one_does(monkeypatch):
    painting, _ = three_words()
    for threads in (1, 3):
        monkeypatch.setattr("polysight.sources.pixels.ocr.words._THREADS", threads)
        assert texts(painting) == ["one", "two", "six"]


def test_threads_share_a_reader():
    reader = OcrReader()

    def number_in(number):
        painting = Painting(100, 40)
        painting.text(10, 10, str(number))
        return [word.name for word in reader.read(painting.scene()).detections]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(number_in, range(200, 212))) == [[str(n)] for n in range(200, 212)]


def test_loading_is_lazy_and_quiet_and_leaves_the_environment_alone():
    script = """
import ctypes, json, os, sys
before = dict(os.environ)
from polysight.sources.pixels.ocr import OcrReader
from polysight.sources.pixels.parser import ParserReader
reader, _ = OcrReader(), ParserReader({})
early = sorted({"numpy", "cv2", "onnxruntime"} & sys.modules.keys())
reader.warm_up()
getenv = ctypes.CDLL(None).getenv
getenv.restype = ctypes.c_char_p
print(json.dumps([early, dict(os.environ) == before, getenv(b"ORT_DISABLE_TELEMETRY").decode()]))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, env={}, check=True)
    assert (json.loads(run.stdout), run.stderr) == ([[], True, "1"], b"")


def test_a_stack_of_progress_bars_does_not_reach_the_recogniser(monkeypatch):
    monkeypatch.setattr(screening, "recognize", pytest.fail)
    ink = np.zeros((105, 325), np.uint8)
    for top, length in ((0, 180), (33, 325), (66, 60), (100, 120)):
        ink[top : top + 5, :length] = 200
    assert screening.read_ink(ink, leads=False) == []


@pytest.mark.parametrize("start", [0, 100, 200, 300])
def test_a_spinner_does_not_reach_the_recogniser(monkeypatch, start):
    large = Painting(160, 160, "white")
    for step in range(0, 300, 10):
        shade = (240 - step * 240 // 290,) * 3
        large.draw.arc((48, 48, 111, 111), start + step, start + step + 11, shade, 9)
    painting = Painting(40, 40)
    painting.image = large.image.reduce(4)
    monkeypatch.setattr(screening, "recognize", lambda ink: pytest.fail("it was read"))
    assert texts(painting) == []
