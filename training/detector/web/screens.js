// Whole windows, made of the widgets, and the labels that the browser's layout gives them.
const rule = () => div(`align-self:stretch;height:1px;background:${T.line};margin:2px 0`);
const divider = () => div(`align-self:stretch;width:1px;background:${T.line};margin:2px 3px`);
const panel = () => `background:${pick(T.paper, T.face, T.shade(3))};${pick(`border:1px solid ${T.line};`, `border:1px solid ${T.edge};`, T.web ? "box-shadow:0 1px 4px #0004;" : "")}border-radius:${T.radius}px;`;
const input = (width) => pick(field, field, field, field, field, dropdown, dropdown, odds(0.6) ? spinner : slider)(width);

function form() {
  const floats = odds(T.family === "material" ? 0.7 : T.web ? 0.15 : 0), above = odds(T.web ? 0.6 : 0.2), left = int(70, 190), width = odds(0.5) ? int(90, 320) : undefined;
  const leader = T.family === "erp" && odds(0.6) ? `border-bottom:1px ${pick("solid", "dotted")} ${pick(T.line, T.paper)};` : "", side = odds(0.25) ? "text-align:right;" : "";
  return column(times(int(2, 8), () => {
    if (odds(0.12)) return choice();
    if (floats) return floating(width);
    const name = label(1, 2) + T.colon + (odds(0.08) ? '<span style="color:#c00"> *</span>' : ""), control = odds(0.06) ? area(width) : odds(0.05) ? div("", value()) : input(width);
    if (above) return column(div("", name) + control, 3);
    return row(div(`width:${left}px;overflow:hidden;${leader}${side}`, name) + control + (odds(0.35) ? pick(() => button("..."), button, () => tool(true, 14), () => div("", value()), () => div("", word()) + input(int(40, 130)), field)() : ""), int(3, 8));
  }));
}

function group(content) {
  const inner = odds(0.5) ? content : div(`padding:0 ${int(0, 220)}px ${int(0, 90)}px 0`, content);
  return pick(
    () => `<fieldset style="border:${T.old ? `2px groove ${T.shade(-4)}` : `1px solid ${T.line}`};border-radius:${T.radius}px;margin:0;padding:${int(6, 12)}px"><legend style="padding:0 3px">${words(1, 3)}</legend>${inner}</fieldset>`,
    () => div(panel(), div(`padding:3px 8px;background:${pick(T.shade(8), T.wash, T.gloss)};font-weight:${pick(400, 700)}`, words(1, 3)) + div("padding:8px", inner)),
    () => column(heading() + (odds(0.5) ? rule() : "") + inner, T.gap, `${panel()}padding:${int(8, 20)}px`),
    () => column(row(words(1, 3) + div(`flex:1;height:1px;background:${T.line}`), 6, "align-self:stretch") + inner),
  )();
}

function tabs(count = int(2, 7), kind = T.tabs) {
  const current = int(0, count - 1), pad = int(6, 18), icons = odds(0.15), closes = odds(0.15), rest = pick(T.shade(5), T.gloss, T.face), lit = pick(T.paper, T.face, T.wash);
  return row(times(count, (index) => {
    const on = index === current;
    const look = {
      folder: `background:${on ? lit : rest};border:1px solid ${T.edge};border-radius:${Math.min(T.radius + 1, 6)}px ${Math.min(T.radius + 1, 6)}px 0 0;margin-right:-1px;${on ? `border-bottom-color:${lit};margin-bottom:-1px;height:${T.height + 3}px;` : ""}`,
      slant: `background:${on ? T.wash : T.shade(14)};clip-path:polygon(0 100%,0 60%,12px 0,100% 0,100% 100%);padding-left:18px;border-right:1px solid ${T.edge};${on ? "font-weight:bold;" : ""}`,
      line: on ? `border-bottom:${2 + (T.size % 2)}px solid ${T.accent};${T.row % 2 ? `color:${T.accent};` : "font-weight:bold;"}` : "",
      pill: on ? `${T.chosen}border-radius:${T.radius}px;` : "",
      block: on ? `background:${T.paper};color:${T.ink};border:1px solid ${T.line};border-bottom:0;margin-bottom:-1px;` : "",
    }[kind];
    return div(`${CENTRE}gap:6px;height:${T.height}px;padding:0 ${pad}px;${look}`, (icons ? icon(16) : "") + words(1, pick(1, 1, 2)) + (closes ? sign("close", 8, 2.2) : ""), on ? "tab selected" : "tab");
  }), 0, `align-items:flex-end;align-self:stretch;border-bottom:1px solid ${kind === "folder" ? T.edge : T.line}`);
}

function list(width = int(110, 280), count = int(3, 12), bare = false) {
  const tree = odds(0.4), icons = odds(0.5), ticks = odds(0.12), current = int(-1, count - 1);
  let depth = 0;
  const items = times(count, (index) => {
    depth = tree ? int(0, Math.min(depth + 1, 3)) : 0;
    const twisty = !tree ? "" : div(`${CENTRE}width:11px`, odds(0.4) ? "" : T.old && T.size % 2 ? svg(9, 9, '<path d="M1 1h14v14H1zM4 8h8M8 4v8" stroke-width="1.600"/>') : arrow(T.arrow === "both" ? "solid" : T.arrow, pick(0, 270)));
    return div(`${FLEX}gap:4px;height:${T.row}px;padding-left:${4 + depth * 16}px;${index === current ? T.chosen : ""}`, twisty + (ticks ? mark("checkbox") : "") + (icons ? icon(16) : "") + words(1, 3), index === current ? "item selected" : "item");
  });
  return div(`display:flex;width:${width}px;overflow:hidden;${bare ? `align-self:stretch;background:${pick(T.paper, T.shade(4))};border-right:1px solid ${T.line}` : `padding:2px;background:${T.paper};border:1px solid ${T.edge};${T.family === "classic" ? T.sunken : ""}`}`, div(`flex:1;overflow:hidden;padding-bottom:${pick(0, int(0, 70))}px`, items) + (odds(0.35) ? scrollbar(true) : ""));
}

function table(rows = int(2, 14)) {
  const sheet = odds(0.15), across = sheet || odds(0.7), down = sheet || odds(T.web ? 0.25 : 0.65), striped = !sheet && odds(0.3), current = int(-3, rows - 1), bold = odds(0.35), centred = sheet || odds(0.2);
  const wide = int(-2, 1), sorted = int(-6, 2), raised = odds(sheet ? 0.3 : 0.05) && !T.web, span = int(56, 90), vacant = pick(0.75, 0.95);
  const columns = Array.from({ length: sheet ? int(6, 14) : int(2, 8) }, (_, index) => ({ width: sheet ? (index ? span : 28) : index === wide ? int(220, 560) : int(50, 180), make: sheet ? value : pick(number, number, value, () => words(1, 2), () => words(1, 3), pick(link, () => mark("checkbox"), () => icon(16), () => icon(16) + word())), empty: sheet ? vacant : pick(0, 0, 0.2, 0.9) }));
  const cell = (c, style, inner, k) => div(`${FLEX}gap:3px;overflow:hidden;width:${c.width}px;height:100%;padding:0 5px;${style}`, inner, k);
  const split = down || !T.web ? `border-right:1px solid ${T.line};` : "", filled = odds(0.3) ? int(0, rows) : rows;
  const head = row(columns.map((c, index) => cell(c, `${raised ? T.button : T.header + split}border-bottom:1px solid ${T.edge};${bold ? "font-weight:bold;" : ""}${centred ? "justify-content:center" : ""}`, sheet ? " ABCDEFGHIJKLMN"[index] : words(1, c.width > 110 ? 2 : 1) + (index === sorted ? div(`flex:${T.size % 3 ? 1 : 0}`) + arrow() : ""), "header")).join(""), 0, `height:${T.row + 3}px`);
  const body = times(across ? rows : filled, (index) => div(`${FLEX}height:${T.row}px;${across ? `border-bottom:1px solid ${T.line};` : ""}${striped && index % 2 ? `background:${T.shade(4)};` : ""}${index === current ? T.chosen : ""}`,
    columns.map((c, at) => cell(c, (down ? `border-right:1px solid ${T.line};` : "") + (c.make === number ? "justify-content:flex-end;" : "") + (sheet && !at ? T.header : ""), sheet && !at ? index + 1 : index >= filled || odds(c.empty) ? "" : c.make())).join(""), index === current ? "item selected" : "item"));
  return div(`display:flex;background:${T.paper};${odds(0.8) ? `border:1px solid ${T.edge}` : ""}`, div("", head + body + div(`height:${pick(0, 0, int(0, 80))}px`) + (odds(0.2) ? scrollbar(false) : "")) + (odds(0.3) ? scrollbar(true) : ""));
}

function keypad() {
  const size = `width:${int(26, 80)}px;height:${int(24, 54)}px;padding:0;font-size:${T.size + int(0, 7)}px;`, gap = int(1, 6), across = int(3, 6);
  return column(times(int(2, 5), () => row(times(across, () => button(odds(0.8) ? any([..."0123456789+−×÷=.%()C"]) : word().slice(0, 3), size)), gap)), gap);
}

// Painted surfaces, notices and badges look like fields and buttons, and are neither.
const surface = () => div(`${FLEX}justify-content:space-around;width:${int(160, 460)}px;height:${int(50, 170)}px;background:${hsl(int(0, 359), int(0, 60), pick(int(8, 30), int(8, 30), int(75, 92)))};font-size:${int(12, 24)}px`, times(int(0, 3), () => div(`color:${pick("#fff", "#fc3", "#999")}`, words(1, 1))));
const notice = () => row((odds(0.6) ? icon(pick(16, 32)) : "") + words(5, 10), 8, `padding:${int(8, 14)}px;color:${T.ink};background:${hsl(int(0, 359), 70, T.dark ? 20 : 92)};${pick("", `border:1px solid ${T.line}`)}`);
const terminal = () => div(`padding:4px;font-family:DejaVu Sans Mono;${pick("background:#000;color:#ccc", `background:${T.paper}`)}`, times(int(4, 10), () => div("", times(int(1, 8), () => pick(word(), number(), "[x]", "(0)", "=", "{", "O", "#", "@") + " "))));
const buttons = () => row(times(int(1, 4), () => button()), int(4, 10));
const segments = () => row(times(int(2, 5), () => button(pick(words(1, 1), words(1, 2), icon(16)), `border-radius:0;margin-left:-1px;height:${T.height}px;padding:0 10px`)), 0);
const sections = () => column(times(int(2, 5), () => pick(heading, () => div("", words(1, 4)), () => div("", label(1, 2) + ": " + value()))() + (odds(0.6) ? div(`align-self:stretch;border-top:1px solid ${pick(T.line, T.edge, T.ink)}`) : "")), int(4, 12), `width:${int(160, 420)}px`);
const blank = () => group(div(`width:${int(80, 300)}px;height:${int(30, 160)}px`, pick("", words(1, 4))));
const gauges = (width = int(120, 300)) => column(times(int(2, 5), () => pick(() => slider(width), () => slider(width), progress)()), int(4, 16));

// An empty page with its tabs on any side.
function notebook() {
  const page = div(`width:${int(120, 320)}px;height:${int(80, 170)}px;border:1px solid ${T.edge};background:${pick(T.face, T.shade(-3), T.shade(3))}`), current = int(0, 2);
  const side = column(times(int(3, 4), (index) => div(`${CENTRE}align-self:stretch;height:${T.height + 3}px;padding:0 12px;${index === current ? `background:${T.paper};border:1px solid ${T.edge}` : ""}`, words(1, 1), index === current ? "tab selected" : "tab")), 0);
  return pick(() => column(tabs(3) + page, 0), () => column(page + tabs(3), 0), () => row(side + page, 0, "align-items:flex-start"), () => row(page + side, 0, "align-items:flex-start"))();
}

const toolbox = (size = pick(16, 18, 20, 22, 24), across = int(2, 8), gap = int(0, 6), framed = odds(0.15)) => column(times(int(2, 6), () => row(times(across, () => tool(framed, size)), gap)), gap);
const launchers = () => row(times(int(2, 6), () => bigTool(pick(32, 32, 48))), int(4, 24));

function block(depth = 0) {
  const leaf = pick(form, form, form, form, form, buttons, buttons, () => column(times(int(2, 5), () => button(undefined, "align-self:stretch"))),
    (kind = pick("checkbox", "radio")) => pick(row, column, column)(times(int(2, 5), () => choice(kind)), T.gap + 2), () => column(times(int(2, 5), () => choice())),
    table, table, list, paragraph, () => column(heading() + paragraph()), () => row(field() + button()), picture, () => pick(row, column)(times(int(2, 5), link), 10),
    pick(keypad, surface, notice, terminal), pick(surface, launchers, progress, area, () => row(label() + slider() + number())), () => toolbar(""),
    pick(notebook, notebook, gauges, blank), toolbox, pick(blank, commands, () => row(label() + well() + tool(true))),
    pick(sections, sections, blank, segments), pick(keypad, blank, surface, picture, () => row(times(int(1, 3), () => upright(slider(130))))), () => row(times(int(2, 4), () => label(1, 2) + T.colon + input(int(40, 160))), 8),
    () => depth ? form() : column(tabs() + div(`padding:10px;align-self:stretch;${T.tabs === "folder" ? `border:1px solid ${T.edge};border-top:0;background:${pick(T.paper, T.face)}` : ""}`, block(1)), 0))();
  return odds(0.25) ? group(leaf) : leaf;
}

function toolbar(style = `padding:2px 4px;background:${pick(T.face, T.gloss, T.shade(4))};border-bottom:1px solid ${T.line}`) {
  const framed = odds(0.2), worded = pick(0, 0, 0.2, 0.9), size = pick(T.icon, T.icon, 16, 24, 32);
  return row(times(style ? int(5, 30) : int(3, 10), () => odds(0.1) ? divider() : odds(0.07) ? pick(dropdown, field, () => button())(int(50, 170)) : tool(framed, size, odds(worded) ? words(1, 2) : "")), pick(0, 1, 2, 4, T.web ? 12 : 6), style);
}

function ribbon() {
  const part = () => pick(bigTool, bigTool, () => bigTool() + bigTool(), () => column(times(3, () => tool(false, 16, words(1, 2))), 0), () => column(times(int(2, 3), () => tool(false, 16, words(1, 2))), 0),
    () => column(times(2, () => row(times(int(3, 6), () => tool(false, 16)), 1)), 5), () => column(row(dropdown(110) + dropdown(46) + tool(false, 16), 1) + row(times(7, () => tool(false, 16)), 1), 5), () => column(times(3, () => choice("checkbox")), 5))();
  return div(odds(0.5) ? T.title + "font-weight:400" : "", tabs(int(5, 10), pick("block", "line"))) + row(times(9, () => column(row(times(int(1, 3), part), 2, "align-items:flex-start;height:72px") + div(`align-self:center;font-size:${T.size - 1}px;opacity:.75`, words(1, 1)), 1) + divider()), 3, `padding:3px;background:${pick(T.paper, T.shade(1))};border-bottom:1px solid ${T.line}`);
}

function menubar() {
  const pad = int(5, 11), count = int(3, 9), open = int(-20, count);
  return row(times(count, (index) => div(`${FLEX}height:${Math.min(T.row, 26) + 2}px;padding:0 ${pad}px;${index === open ? T.chosen : ""}`, keyed(odds(0.6) ? pick("File", "Edit", "View", "Help", "Tools", "Window", "Options", "Format", "Go") : words(1, 1)), "menuitem")), 0, `background:${pick(T.face, T.paper)}`);
}

function menu() {
  if (odds(0.25)) {
    const current = int(-1, 3);
    return times(int(3, 10), (index) => div(`${FLEX}height:${T.row}px;min-width:${80 + (T.size % 5) * 40}px;padding:0 4px;${index === current ? T.chosen : ""}`, value(), index === current ? "item selected" : "item"));
  }
  const current = int(-2, 6), icons = pick(0, 0.5), gutter = pick(6, 22, 26), height = T.row + int(0, 5);
  return times(int(3, 12), (index) => {
    const off = odds(0.12);
    return (index && odds(0.18) ? rule() : "") + div(`${FLEX}height:${height}px;padding:0 8px 0 3px;${index === current ? T.chosen : ""}${off ? `color:${T.pale}` : ""}`,
      div(`width:${gutter}px`, gutter > 6 && odds(icons) ? icon(16) : "") + div("flex:1 0 auto;padding-right:30px", label() + pick("", "", "...")) + pick("", "", "", `Ctrl+${any([..."SNOPXCVZ"])}`, arrow(T.arrow, 270)), off ? "menuitem disabled" : "menuitem");
  });
}

function titlebar(dialog) {
  const height = T.family === "classic" ? int(18, 22) : int(22, 36), mac = T.family === "mac", framed = T.family === "classic" || T.family === "glossy";
  const painted = odds(T.family === "glossy" ? 0.7 : T.family === "flat" ? 0.2 : 0), joined = framed && painted && odds(0.4), fixed = odds(0.25);
  const bold = framed || odds(0.35), side = framed ? pick(9, 9, Math.max(9, height - 14)) : int(8, 12), wide = T.web ? height : pick(26, 45, height - int(0, 6));
  const paint = (name) => { const hue = name === "close" ? 10 : T.hue; return pick(hsl(hue, 70, 52), fade(hsl(hue, 75, 70), hsl(hue, 75, 45))); };
  const look = (name) => joined ? `align-self:flex-start;width:${name === "close" ? 46 : 27}px;height:${int(17, 18)}px;margin-left:-1px;color:#fff;border:1px solid #0008;border-top:0;background:${name === "close" ? paint(name) : fade("#fff8", "#0002")}`
    : framed ? `width:${Math.min(height - 3, 22)}px;height:${Math.min(height - 5, 21)}px;margin-right:2px;${painted ? `color:#fff;border:1px solid #fff;border-radius:3px;background:${paint(name)}` : `color:${T.ink};${T.button}`}`
    : `width:${wide}px;height:100%;${painted && name === "close" ? "color:#fff;background:#c75050" : ""}`;
  const key = (name) => div(`${CENTRE}${look(name)};${fixed && name === "full" ? "opacity:.45" : ""}`, sign(name, side, bold ? 3 : 1.6), "button");
  const lights = row(["#ff5f57", "#febc2e", "#28c840"].map((fill) => div(`width:12px;height:12px;border-radius:50%;background:${fill}`, "", "button")).join(""), 8, "padding:0 4px");
  return div(`${FLEX}height:${height}px;padding-left:5px;${T.title}`, (mac ? lights : odds(0.55) ? icon(16) : "") + div(`flex:1;overflow:hidden;padding-left:5px;${mac || odds(0.25) ? "text-align:center" : ""}`, words(1, 4)) + (mac ? "" : (dialog && odds(0.7) ? "" : key(bold ? "floor" : "low") + key(pick("full", "full", "back"))) + key("close")), "title");
}

const flow = (count) => div(`flex:1;display:flex;flex-flow:${pick("row", "column")} wrap;align-content:flex-start;align-items:flex-start;overflow:hidden;gap:${int(8, 26)}px;padding:${int(6, 20)}px`, times(count, () => block()));

function application(width, height) {
  const site = () => row(sign("bars", 16) + heading() + times(int(0, 5), () => div("padding:6px 8px", words(1, 1), "menuitem")) + div("flex:1") + (odds(0.6) ? field(int(140, 300), `color:${T.ink}`) : "") + times(int(1, 5), () => tool(false, 20)), 10, `padding:6px 14px;${T.title}`);
  const bars = T.web ? (odds(0.4) ? tabs(int(1, 5), "block") + row(times(3, () => tool(false, 16)) + field(width - 260, "border-radius:16px") + times(3, () => tool(false, 16)), 8, "padding:4px") : "") + site()
    : odds(0.3) ? ribbon() : (odds(0.8) ? menubar() : "") + times(int(0, 2), () => toolbar());
  const status = odds(0.5) ? row(times(int(1, 4), () => div(`padding:2px 8px;min-width:${int(40, 220)}px;${T.old ? `border:1px inset ${T.shade(5)}` : ""}`, value())) + div("flex:1") + times(int(0, 3), () => tool(false, 14)), 2, `border-top:1px solid ${T.line}`) : "";
  return (odds(0.85) ? titlebar(false) : "") + bars + div("flex:1;display:flex;overflow:hidden", (odds(0.35) ? list(int(140, 260), int(6, 30), true) : "") + flow(Math.ceil((width * height) / 52000)) + (odds(0.3) ? scrollbar(true) : "")) + status;
}

function dialog() {
  const body = odds(0.35) ? row((odds(0.6) ? icon(32) : "") + paragraph(int(160, 380)), 14) : pick(row, column)(times(int(1, 2), () => block()), 12, "align-items:flex-start");
  const top = T.web || odds(0.1) ? row(heading() + div("flex:1") + (odds(0.6) ? div("padding:6px", sign("close", 12, 2), "button") : ""), 20, "padding:12px 14px", "") : titlebar(true);
  return top + div(`padding:${int(8, 20)}px;background:${pick(T.face, T.paper)}`, body) + row(times(int(1, 3), () => button()), int(5, 10), `padding:10px;justify-content:${pick("flex-end", "flex-end", "center")}`);
}

const base = () => `position:absolute;overflow:hidden;font:${T.size}px '${T.font}';color:${T.ink};background:${T.face};`;

function screen(number, width, height) {
  seed = number;
  T = makeTheme();
  const place = (w, h) => `left:${int(0, Math.max(0, width - w))}px;top:${int(0, Math.max(0, height - h))}px;`, stacked = "display:flex;flex-direction:column;";
  let html;
  if (odds(0.78)) html = div(`${base()}${stacked}inset:0`, application(width, height), "layer");
  else {
    const w = int(width * 0.6, width - 20) | 0, h = int(height * 0.6, height - 50) | 0;
    html = div(`${base()}inset:0;color:#fff;background:${pick(`url(${any(ASSETS.pictures)}) center/cover`, hsl(int(170, 230), int(0, 70), int(0, 45)))}`, column(times(int(0, 6), () => bigTool())) + row(times(int(4, 14), () => tool(false, 24)), 12, `position:absolute;left:0;right:0;bottom:0;padding:3px;${T.title}`), "layer")
      + div(`${base()}${stacked}${place(w, h + 40)}width:${w}px;height:${h}px;${T.frame}`, application(w, h), "frame");
  }
  for (let count = pick(0, 0, 1, 1, 1, 2); count; count--) {
    if (odds(0.3)) T = makeTheme();
    if (T.web && odds(0.7)) html += div(`position:absolute;inset:0;background:rgba(0,0,0,${pick(0.15, 0.3, 0.5)})`);
    html += div(`${base()}${place(480, 330)}${T.frame}`, dialog(), "frame");
  }
  if (odds(0.4)) html += div(`${base()}${place(220, 260)}padding:3px;${T.family === "classic" ? T.raised : `background:${pick(T.paper, T.face)};border:1px solid ${T.edge};border-radius:${T.radius}px;box-shadow:2px 3px ${int(2, 10)}px #0005`}`, menu(), "frame");
  return html;
}

// Every labelled element, in painting order, cut to what its scrolling ancestors show.
function labels() {
  const found = [];
  const visit = (element, clip) => {
    const r = element.getBoundingClientRect(), k = element.dataset.k;
    const box = [Math.max(r.left, clip[0]), Math.max(r.top, clip[1]), Math.min(r.right, clip[2]), Math.min(r.bottom, clip[3])];
    const shown = box[2] > box[0] && box[3] > box[1];
    if (k && k !== "layer" && shown) {
      const sliver = box[2] - box[0] < Math.min(0.6 * r.width, 30) || box[3] - box[1] < Math.min(0.6 * r.height, 30);
      found.push([sliver && k !== "frame" ? "unknown" : k, ...box]);
    }
    const clips = element.style.overflow === "hidden";
    if (element.tagName !== "svg" && (shown || !clips)) for (const child of element.children) visit(child, clips ? box : clip);
  };
  visit(document.body, [0, 0, innerWidth, innerHeight]);
  return found;
}

async function show([source, number]) {
  const whole = { web: screen, business: businessScreen }[source];
  document.body.innerHTML = whole ? whole(number, innerWidth, innerHeight) : nativeScreen(number, source === "lined" ? linedLine : nativeLine);
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  return labels();
}
