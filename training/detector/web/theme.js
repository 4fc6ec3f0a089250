// A random look in the manner of one family of desktop or web software.
let seed = 1;
const rand = () => {
  seed = (seed + 0x6d2b79f5) | 0;
  let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 4294967296;
};
const int = (low, high) => low + Math.floor(rand() * (high - low + 1));
const odds = (p) => rand() < p;
const pick = (...all) => all[int(0, all.length - 1)];
const any = (all) => all[int(0, all.length - 1)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const hsl = (h, s, l) => `hsl(${h} ${s}% ${Math.max(0, Math.min(100, l))}%)`;
const fade = (...stops) => `linear-gradient(${stops.join(",")})`;

const FAMILIES = ["classic", "classic", "glossy", "glossy", "flat", "flat", "flat", "fluent", "fluent",
  "erp", "erp", "erp", "erpweb", "erpweb", "mac", "material", "web", "web", "plain", "mixed", "mixed"];
const FONTS = ["Open Sans", "Open Sans", "Tahoma", "Liberation Sans", "Liberation Sans", "Carlito",
  "DejaVu Sans", "Roboto", "Inter", "Lato", "Cantarell", "Noto Sans CJK JP"];

function makeTheme(family = any(FAMILIES)) {
  const mixed = family === "mixed";
  // Now and then a part is borrowed from another family, as in real programs.
  const from = (table) => (mixed || odds(0.1) ? any(Object.values(table)) : table[family] ?? table.other)();
  const web = ["web", "material", "erpweb"].includes(family);
  const old = ["classic", "glossy", "erp", "plain"].includes(family);
  const dark = odds(old ? 0.04 : 0.2);
  const hue = odds(0.65) ? int(198, 220) : int(0, 359);
  const tint = family === "erp" ? pick(int(10, 55), int(25, 50), 0) : pick(0, 0, 0, int(3, 30));
  const tone = odds(0.8) ? hue : int(35, 60);
  const level = dark ? int(10, 27) : family === "classic" ? pick(75, 82, 94, 94) : web ? pick(100, 100, int(94, 99)) : pick(94, 94, 100, int(86, 98));
  const shade = (by) => hsl(tone, tint, dark ? level + by * 0.8 : level - by);
  const T = { family, web, old, dark, hue, shade, face: shade(0) };
  T.paper = dark ? hsl(tone, tint, level + pick(-7, -4, 6, 9)) : odds(0.92) ? "#fff" : hsl(55, 80, 96);
  T.ink = dark ? hsl(0, 0, int(80, 100)) : hsl(hue, pick(0, 0, 25), pick(0, 0, int(8, 30)));
  T.pale = hsl(0, 0, dark ? int(48, 60) : int(48, 66));
  T.accent = hsl(hue, int(50, 100), dark ? int(45, 65) : int(30, 52));
  T.wash = hsl(hue, int(40, 100), dark ? int(24, 34) : int(82, 93));
  T.line = shade(int(8, 22));
  T.edge = shade(pick(int(14, 30), int(25, 50)));
  T.link = dark ? hsl(210, 90, 72) : pick("#00e", "#06c", "#0645ad", T.accent, T.accent);
  T.font = odds(0.04) ? pick("Liberation Serif", "DejaVu Sans Mono") : old && odds(0.6) ? pick("Tahoma", "Liberation Sans") : any(FONTS);
  T.size = web ? int(12, 16) : pick(11, 11, 12, 12, 12, 13, 13, 14, 15);
  T.height = T.size + (web ? int(11, 26) : old ? int(6, 12) : family === "flat" ? int(8, 14) : int(9, 20));
  T.row = T.size + (web ? int(9, 28) : int(4, 13));
  T.gap = web ? int(6, 18) : family === "erp" ? int(1, 4) : int(3, 11);
  T.radius = { classic: 0, flat: 0, plain: pick(0, 2), erp: pick(0, 0, 2), glossy: int(2, 4), fluent: int(3, 6), mac: int(4, 7) }[family] ?? pick(0, 2, 4, 4, 6, 8, 12);
  T.icons = old ? pick("silk", "fugue", "fugue", "tango", "colibre", "solid") : pick("colibre", "colibre", "fluent", "outline", "solid", "solid", "bootstrap", "sap", "colour", "fugue");
  T.icon = pick(16, 16, 16, 16, 14, 18, 20, 24);
  T.colon = pick("", "", ":");
  const round = `border-radius:${T.radius}px;`;
  const box = (fill, edge, width = 1) => `background:${fill};border:${width}px solid ${edge};${round}`;
  const light = dark ? shade(25) : "#fff", deep = dark ? "#000" : pick("#404040", "#696969", "#000"), mid = dark ? shade(-8) : pick("#808080", "#a0a0a0");
  T.raised = `background:${T.face};box-shadow:inset -1px -1px ${deep},inset 1px 1px ${light},inset -2px -2px ${mid};`;
  T.sunken = `background:${T.paper};box-shadow:inset -1px -1px ${light},inset 1px 1px ${mid},inset -2px -2px ${shade(6)},inset 2px 2px ${deep};`;
  T.gloss = pick(fade(shade(-6), shade(8)), fade(shade(-3), shade(0) + " 48%", shade(8) + " 52%", shade(13)), fade(shade(-10), shade(1) + " 85%", shade(12)));
  const solid = (fill) => `background:${fill};color:#fff;${round}`;
  const ghost = () => box(pick("transparent", T.paper), T.accent) + `color:${T.accent};`;
  T.button = from({
    classic: () => T.raised,
    glossy: () => box(T.gloss, pick(T.edge, "#707070", "#003c74")),
    flat: () => pick(box(shade(6), shade(26)), box(shade(6), shade(26)), box(T.paper, T.edge), `background:${shade(int(10, 20))};`),
    fluent: () => box(dark ? shade(8) : "#fdfdfd", shade(int(7, 20))) + `border-bottom-color:${shade(int(15, 28))};`,
    erp: () => pick(box(fade("#fffbdc", hsl(48, 85, int(70, 82))), T.edge) + "color:#000;", box(T.gloss, T.edge), box(shade(-4), T.edge), box(shade(5), T.line)),
    erpweb: () => pick(ghost(), box(T.paper, T.edge) + `color:${T.accent};`, box(shade(3), T.edge)),
    mac: () => `background:${dark ? shade(22) : "#fff"};box-shadow:0 0 0 .5px #0003,0 1px 2px #0004;${round}`,
    material: () => pick(solid(T.accent) + "box-shadow:0 2px 3px #0005;text-transform:uppercase;", ghost(), `background:${T.wash};border-radius:30px;`),
    plain: () => pick(box(shade(4), "#767676"), `background:${shade(3)};border:2px outset ${shade(8)};`, box(T.gloss, T.edge)),
    other: () => pick(solid(T.accent), ghost(), box(shade(4), T.line), box(T.gloss, T.edge), `background:${shade(9)};${round}`, solid(T.accent) + "border-radius:30px;"),
  });
  T.primary = () => old || family === "flat" && odds(0.8)
    ? T.button + pick(`outline:1px solid ${deep};outline-offset:-1px;`, `outline:2px solid ${T.accent};outline-offset:-2px;`, `outline:1px dotted ${T.ink};outline-offset:-4px;`, box(T.wash, T.accent))
    : solid(odds(0.6) ? T.accent : hsl(int(0, 359), int(0, 80), int(25, 52)));
  T.field = from({
    classic: () => T.sunken,
    glossy: () => box(T.paper, pick("#7f9db9", T.edge)) + pick("", `border-top-color:${shade(35)};`) + "border-radius:" + pick(0, 0, 2) + "px;",
    flat: () => box(T.paper, pick("#7a7a7a", "#ababab", T.edge, T.line), pick(1, 1, 1, 1, 2)),
    fluent: () => box(T.paper, shade(int(6, 14))) + `border-bottom:1px solid ${shade(int(30, 50))};`,
    erp: () => box(T.paper, T.edge) + pick("", "", `border-right-color:${T.line};border-bottom-color:${T.line};`, "box-shadow:inset 1px 1px 1px #0003;"),
    erpweb: () => pick(box(T.paper, T.edge), box(T.paper, T.line) + `border-bottom-color:${shade(55)};`),
    material: () => pick(`border-bottom:1px solid ${shade(45)};`, `background:${shade(6)};border-bottom:1px solid ${shade(45)};border-radius:4px 4px 0 0;`, box("transparent", T.edge)),
    plain: () => pick(box(T.paper, "#767676"), `background:${T.paper};border:2px inset ${shade(10)};`),
    other: () => pick(box(T.paper, T.edge), box(T.paper, T.edge), box(T.paper, T.line) + "box-shadow:inset 0 1px 2px #0002;", box(shade(4), T.line), `background:${shade(int(6, 10))};${round}`),
  });
  T.focus = pick(`border-color:${T.accent};`, `outline:2px solid ${T.accent};outline-offset:-1px;`, `border-color:${T.accent};box-shadow:0 0 0 3px ${T.wash};`, `border-bottom:2px solid ${T.accent};`);
  T.chosen = pick(`background:${T.accent};color:#fff;`, `background:${T.wash};`, `background:${T.wash};outline:1px solid ${T.accent};outline-offset:-1px;`, `background:${shade(12)};`);
  T.arrow = old ? pick("solid", "solid", "chevron") : family === "mac" ? pick("both", "chevron") : pick("chevron", "chevron", "solid");
  T.arrowBox = family === "classic" ? T.raised : family === "mac" ? solid(T.accent) : old ? pick(`background:${T.gloss};border-left:1px solid ${T.edge};`, "") : pick("", "", "", `border-left:1px solid ${T.line};`);
  T.mark = web ? int(13, 20) : old ? int(11, 15) : int(12, 19);
  T.markFilled = !old && odds(family === "flat" ? 0.25 : 0.7);
  T.markBox = family === "classic" ? T.sunken : `background:${pick(T.paper, T.paper, T.paper, T.gloss, `linear-gradient(135deg,${shade(int(8, 22))},${T.paper})`)};border:${pick(1, 1, 1, web ? 2 : 1)}px solid ${pick(T.edge, T.edge, shade(55), shade(70), "#1c5180")};border-radius:${Math.min(T.radius, pick(0, 2, 4))}px;`
    + pick("", "", "", "box-shadow:inset 1px 1px 2px #0004;", `box-shadow:inset 0 0 0 1px ${T.paper},inset 0 0 0 2px ${shade(int(10, 26))};`);
  T.markGap = family === "erp" ? pick(1, 2, 2, 5) : int(2, 9);
  T.tick = pick("M3 8l3.500 4L13 4", "M3 8l3.500 4L13 4", "M2 8l4 4 8-9", "M4 8l3 4 5-10", "M4 7l3 3 5-5", "M3 7l4 5L16 0", "M3 3l10 10M13 3L3 13");
  T.tickWeight = old ? pick(2, 2.8, 3.2) : pick(1.2, 1.5, 2.2, 2.8);
  T.tickInk = pick(T.ink, T.ink, T.accent, T.accent, dark ? T.ink : "#21a121", shade(60));
  T.dot = pick(0.3, 0.36, 0.45, 0.5, 0.62);
  T.tabs = old ? pick("folder", "folder", "slant") : pick("folder", "line", "line", "pill", "block");
  T.header = family === "classic" ? T.raised : pick(`background:${T.gloss};`, `background:${shade(int(2, 12))};`, `background:${T.paper};`, `background:${T.wash};`, web ? `background:${T.accent};color:#fff;` : `background:${T.face};`);
  T.title = from({
    classic: () => `background:linear-gradient(90deg,${hsl(hue, 80, 25)},${hsl(hue, 70, pick(25, 55, 78))});color:#fff;font-weight:bold;`,
    glossy: () => pick(`background:${fade(hsl(hue, 90, 58), hsl(hue, 95, 42))};color:#fff;font-weight:bold;`, `background:${fade(hsl(hue, 40, 72), hsl(hue, 55, 84))};color:#000;`),
    mac: () => `background:${pick(T.gloss, shade(3))};`,
    other: () => pick(`background:${T.paper};`, `background:${T.paper};`, `background:${shade(int(0, 8))};`, `background:${T.accent};color:#fff;`, `background:${hsl(hue, 22, 25)};color:#fff;`),
  });
  T.frame = family === "classic" ? T.raised + "padding:3px;" : family === "glossy" ? `border:${int(3, 7)}px solid ${hsl(hue, 60, pick(45, 80))};outline:1px solid #0008;outline-offset:-1px;border-radius:6px 6px 0 0;`
    : pick(`border:1px solid ${pick(T.accent, T.edge, shade(60))};`, `border:1px solid ${T.edge};box-shadow:0 ${int(0, 8)}px ${int(6, 28)}px #0006;`, `box-shadow:0 0 0 1px #0002,0 ${int(2, 10)}px ${int(8, 30)}px #0007;`) + `border-radius:${T.radius * pick(1, 2)}px;`;
  return T;
}
