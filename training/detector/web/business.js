// The crowded screens of accounting and ERP programs, and the ribbons of office suites.
function businessTheme() {
  const manner = pick("ledger", "ledger", "ledger", "erp", "erp", "erp", "erpflat", "erpflat", "office", "office");
  T = makeTheme({ ledger: pick("classic", "glossy", "glossy", "flat", "flat"), erp: "erp", erpflat: "flat", office: pick("flat", "fluent", "fluent", "glossy") }[manner]);
  T.manner = manner;
  T.mono = manner.startsWith("erp") && odds(0.6) ? `font-family:${pick("Liberation Mono", "DejaVu Sans Mono")};` : "";
  T.leader = odds(manner === "office" ? 0.05 : 0.65) ? `border-bottom:1px solid ${manner === "ledger" ? T.edge : pick(T.line, T.line, T.paper, T.edge)};` : "";
  T.pitch = manner === "ledger" ? pick(-1, -1, -1, 0, int(1, 7)) : manner === "office" ? int(3, 8) : pick(1, 1, 2, 3, int(0, 6));
  T.corners = manner.startsWith("erp") ? pick("#d00", "#d00", T.accent, T.ink) : "";
  if (T.dark) return;
  if (manner === "ledger") {
    T.size = pick(11, 11, 12, 13);
    T.height = T.size + int(6, 10);
    T.row = T.size + int(3, 8);
    if (T.family !== "classic") T.face = pick(T.face, "#ece9d8", "#f0f0f0", hsl(int(0, 359), int(10, 35), int(88, 95)));
    if (odds(0.65)) T.field = `background:${T.paper};border:1px solid ${pick(T.edge, T.edge, hsl(T.hue, int(15, 40), int(66, 82)))};`;
  } else if (manner === "erp") {
    T.face = pick(hsl(int(205, 215), int(30, 60), int(88, 95)), hsl(int(205, 215), int(30, 60), int(88, 95)), hsl(45, 20, int(82, 92)), T.face, "#f2f2f2");
    T.height = T.size + int(4, 9);
    T.row = T.height;
    T.tabs = pick("slant", "slant", "folder", "line");
  } else if (manner === "erpflat") {
    T.face = pick("#eff4f9", "#f7f7f7", "#fafafa", "#fff");
    T.accent = hsl(208, int(40, 90), int(30, 45));
    T.height = T.size + int(8, 14);
    T.button = `background:${pick("#f7f7f7", "#fff")};border:1px solid ${pick("#ababab", T.accent)};border-radius:${int(2, 6)}px;color:${T.accent};`;
    T.field = `background:#fff;border:1px solid ${pick("#bfbfbf", "#89919a")};`;
    Object.assign(T, { icons: pick("sap", "sap", "outline"), tabs: "line", colon: ":" });
  }
}

// The brackets with which some programs show the focus.
const corners = () => ["left:-3px;top:-3px;border-width:1px 0 0 1px", "right:-3px;top:-3px;border-width:1px 1px 0 0", "left:-3px;bottom:-3px;border-width:0 0 1px 1px", "right:-3px;bottom:-3px;border-width:0 1px 1px 0"]
  .map((where) => div(`position:absolute;width:6px;height:6px;border:solid ${T.corners};${where}`)).join("");

function entry(width, fixed) {
  const lit = T.corners && odds(0.06), text = odds(fixed ? 0.25 : 0.55) ? "" : pick(number, number, value, () => word().toUpperCase())();
  const fill = lit && T.manner === "erp" ? "background:#fef09e;color:#000;" : fixed ? `background:${pick(T.face, T.face, "#0000000a")};${T.size % 3 ? "" : `color:${T.pale};`}` : "";
  const trail = width > 60 && odds(0.06) ? icon(Math.min(16, T.height - 4)) : "";
  return div("position:relative", div(`${FLEX}overflow:hidden;width:${width}px;height:${T.height}px;padding:0 3px;${T.field}${fill}${odds(0.7) ? T.mono : ""}`,
    div(`${FLEX}flex:1;overflow:hidden;${odds(0.2) ? "justify-content:flex-end" : ""}`, text) + trail, "field") + (lit ? corners() : ""));
}

const lookup = (width = T.height + pick(-2, 0, 0, 2), look = pick(T.button, T.button, T.field + `background:${T.face};`, T.field, `border:1px solid ${T.line};`, "")) =>
  div(`${CENTRE}overflow:hidden;width:${width}px;height:${T.height}px;margin-left:-1px;${look}${odds(0.12) ? "filter:grayscale(1);color:#999;" : ""}`, pick(icon, icon, icon, icon, () => sign("back", 10, 1.4), () => "...")(Math.min(16, T.height - pick(1, 3))), "button");

function prompt(width, leader = T.leader) {
  const text = odds(0.08) && T.manner === "ledger" ? link() : (odds(0.05) ? '<span style="color:#c00">*&nbsp;</span>' : "") + `<span>${label(1, width > 130 ? 3 : 2)}${T.colon}</span>`;
  const right = !leader && T.row % 3 === 0 ? "justify-content:flex-end;" : "";
  return div(`${FLEX}overflow:hidden;width:${width}px;height:${T.height}px;padding:0 4px;${leader}${right}${pick("", "", "", "", "", "", "", "font-weight:bold;", `color:${T.pale};`, "color:#c00;")}`, text);
}

function crowdedForm() {
  const left = int(80, 210), usual = int(60, 260), even = odds(0.55), fixed = pick(0, 0, 0.2, 0.5, 1), looks = pick(0, 0.15, 0.5), ranges = T.corners && odds(0.25);
  return div("", times(int(2, 11), () => {
    const width = even && odds(0.8) ? usual : pick(int(18, 50), int(40, 130), int(90, 330), int(90, 480)), off = odds(fixed);
    const control = odds(0.1) ? dropdown(Math.max(width, 50)) : odds(0.07) ? mark(pick("checkbox", "checkbox", "radio")) : entry(width, off) + (odds(looks) ? lookup() + (odds(0.25) ? lookup() : "") : "");
    const after = ranges ? div(`width:${Math.max(usual - width, 0) + 24}px`) + div(`width:42px;height:${T.height}px;${FLEX}${T.leader}`, "to") + entry(width, off) + div("width:14px") + lookup(T.height + 12, T.button)
      : odds(0.3) ? div(`width:${pick(2, 8, int(4, 40))}px`) + pick(() => div("", words(1, 3)), () => entry(int(24, 160), odds(0.5)), () => prompt(int(50, 120)) + entry(int(30, 130), off), choice, () => button(undefined, `height:${T.height}px`))() : "";
    return row(odds(0.06) ? choice() : prompt(left) + control + after, 0, `height:${T.height}px;margin-top:${odds(0.12) ? T.height : T.pitch}px`);
  }));
}

function tray(content) {
  const band = pick(fade("#ffffff60", "#00000018"), fade(T.wash, T.shade(14)), T.wash, T.shade(10), "none");
  return div(`border:1px solid ${pick(T.line, T.edge, "transparent")};border-radius:${pick(0, 3)}px;background:${pick("#0000000a", "#3070b014", "none")}`,
    div(`${FLEX}height:${T.height}px;padding:0 6px;background:${band};border-bottom:1px solid ${T.line};font-weight:${pick(400, 400, 700)}`, words(1, 4)) + div(`padding:${int(3, 14)}px ${int(6, 160)}px ${int(4, 40)}px ${int(4, 18)}px`, content));
}

// Commands that are only words, or an icon and words, with no border.
function commands(style = "") {
  const worded = pick(0.2, 0.6, 1), pictured = pick(0, 0.5, 1, 1), ruled = odds(0.5), gap = int(3, 16), pad = int(4, 11), ink = T.manner === "erpflat" ? T.accent : T.ink;
  return row(times(int(2, 11), () => {
    const text = odds(worded) ? `<span>${pick(keyed(capital(any(ASSETS.verbs))), words(1, 2))}</span>` : "";
    return div(`${CENTRE}gap:${gap}px;height:${T.height + 3}px;padding:0 ${text ? pad : 4}px;color:${odds(0.1) ? T.pale : ink}`, (!text || odds(pictured) ? icon(16) : "") + text + (odds(0.08) ? arrow() : ""), "button") + (odds(ruled ? 0.8 : 0.1) ? divider() : "");
  }), 1, `padding:${int(1, 6)}px 4px;${style}`);
}

const framedTools = (gap = pick(0, 1, 2, 5), side = T.height + int(1, 5)) => row(times(int(3, 14), () => odds(0.15) ? divider()
  : div(`${CENTRE}gap:3px;min-width:${side}px;height:${side}px;padding:0 2px;${T.button}${odds(0.12) ? "opacity:.5;" : ""}`, icon(Math.min(16, side - 4)) + pick("", "", "", "", "", arrow(T.arrow, 0, 8), words(1, 1)), "button")), gap);

const pager = () => row(["M3 2v12M13 2L5 8l8 6z", "M12 2L4 8l8 6z", "M4 2l8 6-8 6z", "M13 2v12M3 2l8 6-8 6z"].map((path) =>
  div(`${CENTRE}width:19px;height:19px;${T.row % 2 ? T.button : ""}`, svg(10, 10, `<path d="${path}" stroke-width="2" fill="currentColor"/>`, "icon"), "button")).join(""), 0, T.row % 2 ? "" : `border:1px solid ${T.edge}`);

// A list with a few lines at its top, or none: the rest of it is no field.
const roomyList = (count = int(2, 6), current = int(-2, 2)) => div(`width:${int(130, 380)}px;height:${int(110, 220)}px;padding:2px;overflow:hidden;${T.field}`,
  times(count, (index) => div(`${FLEX}height:${T.size + 4}px;padding-left:2px;overflow:hidden;${index === current ? T.chosen : ""}`, words(1, 3), index === current ? "item selected" : "item")));
const stackedButtons = (width = int(66, 130)) => column(times(int(2, 5), () => button(keyed(capital(any(ASSETS.verbs))) + pick("", "", "...", " >>"), `width:${width}px;height:${T.height + 3}px`)), int(2, 10));

// Group boxes in and under one another leave strips between their lines, which are no fields.
function nested(content) {
  const line = pick(T.line, T.edge, hsl(T.hue, 25, 72)), pad = int(3, 14);
  const box = (inner) => `<fieldset style="align-self:stretch;border:1px solid ${line};margin:0;padding:${pad}px"><legend style="padding:0 ${pick(3, 3, int(10, 60))}px 0 3px">${words(1, 3)}</legend>${inner}</fieldset>`;
  const marks = () => pick(row, row, column)(times(int(1, 3), () => choice()), int(4, 10), `padding-right:${int(0, 240)}px`);
  return pick(() => box(content), () => box(column(marks() + box(content), int(4, 12))), () => column(box(marks()) + box(content), int(2, 10)))();
}

function crowdedBlock(depth = 0) {
  const leaf = pick(crowdedForm, crowdedForm, crowdedForm, crowdedForm, crowdedForm, crowdedForm, () => column(pick(framedTools, commands)() + table(), 2), table,
    (kind = pick("checkbox", "radio")) => pick(row, column, column)(times(int(2, 6), () => choice(kind)), int(2, 9)), () => row(roomyList() + stackedButtons(), 10, "align-items:flex-start"),
    pick(buttons, framedTools, pager, segments, toolbox), () => block(1), () => depth ? crowdedForm() : column(tabs() + div(`padding:8px;align-self:stretch;border:1px solid ${T.edge};border-top:0`, crowdedBlock(1)), 0))();
  return odds(0.45) ? (T.corners && odds(0.7) ? tray : pick(group, nested))(leaf) : leaf;
}

function officeRibbon() {
  const small = pick(16, 16, 18, 20), drop = () => arrow(T.arrow === "both" ? "chevron" : T.arrow, 0, 7), paper = pick(T.paper, T.paper, T.shade(2), fade(T.paper, T.wash));
  const key = (inner, off = odds(0.12)) => div(`${CENTRE}gap:5px;height:${small + 6}px;padding:0 4px;${odds(0.04) ? T.chosen : ""}${off ? "filter:grayscale(1);opacity:.45;" : ""}`, inner + (odds(0.3) ? drop() : ""), off ? "button disabled" : "button");
  const letter = () => `<span data-k="icon" style="font-size:${small - 1}px;line-height:1;${pick("font-weight:bold", "font-style:italic;font-family:Liberation Serif", "text-decoration:underline", "")}">${any([..."BIUAS$%Σ¶"])}</span>`;
  const keys = (count) => row(times(count, () => key(odds(0.15) ? letter() : icon(small)) + (odds(0.15) ? divider() : "")), int(0, 4));
  const combo = (width) => div(`${FLEX}width:${width}px;height:${small + 6}px;padding:0 4px;overflow:hidden;${T.field}`, div("flex:1;overflow:hidden", width < 60 ? int(8, 72) : words(1, 2)) + drop(), "dropdown");
  const part = () => pick(bigTool, () => bigTool() + bigTool(), () => times(3, () => bigTool()), () => column(times(int(2, 3), () => key(icon(small) + words(1, 2))), 0), () => column(times(3, () => key(icon(small) + words(1, 2))), 0),
    () => column(times(3, () => key(icon(small))), 0), () => column(keys(int(3, 6)) + keys(int(3, 6)), 7), () => column(row(combo(int(90, 140)) + combo(44) + keys(2), 1) + keys(6), 7), () => column(times(3, () => choice("checkbox")), 6))();
  const launcher = () => div(`${CENTRE}position:absolute;right:0;bottom:0;width:14px;height:14px`, svg(9, 9, '<path d="M1 11V1h10M6 6l8 8M14 7v7H7" stroke-width="1.6"/>', "icon"), "button");
  const section = () => div("position:relative;padding:0 3px", row(times(int(1, 2), part), 2, "align-items:flex-start;height:78px") + div(`text-align:center;padding:0 16px;font-size:${T.size - 1}px;opacity:.8`, words(1, 1)) + (odds(0.5) ? launcher() : "")) + divider();
  return div(odds(0.4) ? T.title + "font-weight:400" : "", tabs(int(5, 11), pick("block", "line", "line"))) + row(times(9, section), 1, `padding:3px;background:${paper};${pick(`border-bottom:1px solid ${T.line}`, "margin:0 6px 6px;border-radius:8px;box-shadow:0 1px 3px #0004")}`);
}

function businessWindow(width, height) {
  const line = `border-bottom:1px solid ${T.line};`, band = pick(fade(T.shade(2), T.shade(18)), fade(T.paper, T.wash), T.wash, T.shade(8), T.face);
  const standard = () => row(tool(false, 16) + dropdown(int(110, 170)) + times(int(8, 20), () => odds(0.2) ? divider() : tool(false, 16)), 1, `padding:4px 8px;background:${pick(T.paper, T.face)};${line}`);
  const caption = () => div(`padding:${int(4, 10)}px 14px;font-size:${T.size + int(2, 6)}px;background:${band};${T.manner === "erp" ? `font-weight:bold;font-style:${pick("italic", "italic", "normal")}` : "text-align:center"}`, words(2, 5));
  const bars = {
    ledger: () => (odds(0.5) ? menubar() : "") + pick(() => commands(`background:${band};${line}`), () => commands(`background:${band};${line}`), toolbar, officeRibbon, () => "")(),
    erp: () => (odds(0.7) ? menubar() + standard() : "") + caption() + pick(commands, commands, () => div("padding:3px", framedTools()))(`background:${pick(T.wash, T.shade(10))};${line}`),
    erpflat: () => caption() + row(dropdown(int(110, 170)) + commands(), 8, `padding:2px 14px;${line}`),
    office: () => officeRibbon() + (odds(0.4) ? row(dropdown(90) + times(3, () => tool(false, 14)) + entry(width - 220), 4, "padding:4px") : ""),
  }[T.manner]();
  const body = div(`flex:1;display:flex;flex-flow:${pick("row", "column")} wrap;align-content:flex-start;align-items:flex-start;overflow:hidden;gap:${int(6, 22)}px;padding:${int(3, 14)}px`, times(Math.ceil((width * height) / 48000), () => crowdedBlock()));
  const foot = pick(() => row(pager() + div("flex:1") + tool(false, 16) + tool(false, 16), 4), () => row(div("flex:1") + buttons()), () => row(icon(16) + words(3, 7) + div("flex:1") + times(3, () => divider() + number()), 6), () => "")();
  return (odds(0.8) ? titlebar(false) : "") + bars + div("flex:1;display:flex;overflow:hidden", (odds(0.2) ? list(int(140, 240), int(6, 30), true) : "") + body) + div(`padding:4px 8px;border-top:1px solid ${T.line}`, foot);
}

// Two windows, one over the other, so that more of a screen is bars and frames.
function businessScreen(number, width, height) {
  seed = number;
  businessTheme();
  const stacked = "display:flex;flex-direction:column;", html = div(`${base()}${stacked}inset:0`, businessWindow(width, height), "layer");
  if (odds(0.3)) return html;
  if (odds(0.7)) businessTheme();
  const w = int(360, Math.max(380, width * 0.65)) | 0, h = int(240, Math.max(260, height * 0.65)) | 0;
  return html + div(`${base()}${stacked}left:${int(0, width - w)}px;top:${int((height - h) >> 1, height - h)}px;width:${w}px;height:${h}px;${T.frame}background:${T.face}`, businessWindow(w, h), "frame");
}
