// Single controls. `data-k` is the label: the kind, then any states.
let T, ASSETS;
const div = (style, inner = "", k = "") => `<div ${k ? `data-k="${k}" ` : ""}style="${style}">${inner}</div>`;
const row = (inner, gap = T.gap, style = "") => div(`display:flex;align-items:center;gap:${gap}px;${style}`, inner);
const column = (inner, gap = T.gap, style = "") => div(`display:flex;flex-direction:column;align-items:flex-start;gap:${gap}px;${style}`, inner);
const FLEX = "display:flex;align-items:center;", CENTRE = FLEX + "justify-content:center;";
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const word = () => odds(0.02) ? pick("設定", "ファイル", "保存", "검색", "Файл", "Настройки", "Größe") : any(odds(0.5) ? ASSETS.common : ASSETS.words);
const words = (low, high) => capital(times(int(low, high), () => word() + " ").trim());
const number = () => pick(`${int(0, 9)}`, `${int(0, 999)}`, `${int(1000, 99999999)}`, `${int(1, 99)},${int(100, 999)}.${int(10, 99)}`, `${int(10, 28)}.0${int(1, 9)}.20${int(10, 30)}`, `${int(1, 12)}/${int(1, 28)}/20${int(10, 30)}`, `${word().slice(0, 3).toUpperCase()}-${int(1, 9999)}`, `${int(0, 100)}%`, "0.00", "X", "EUR");
const value = () => (odds(0.4) ? number() : words(1, 3));
const keyed = (text) => (T.old && odds(0.4) ? `<u>${text[0]}</u>${text.slice(1)}` : text);
const label = (low = 1, high = 3) => keyed(words(low, high));
const svg = (w, h, inner, k = "") => `<svg ${k ? `data-k="${k}" ` : ""}width="${w}" height="${h}" viewBox="0 0 16 16" preserveAspectRatio="none" fill="none" stroke="currentColor">${inner}</svg>`;

function icon(size = T.icon, set = odds(0.9) ? T.icons : any(Object.keys(ASSETS.icons))) {
  if (T.dark && set === "colibre" && odds(0.7)) set = pick("fluent", "solid");
  const source = any(ASSETS.icons[set]);
  if (source.startsWith("<svg")) return div(`width:${size}px;height:${size}px;fill:currentColor;${odds(0.15) ? `color:${T.accent}` : T.row % 3 ? "" : "opacity:.7"}`, source.replace("<svg", '<svg style="width:100%;height:100%;display:block"'), "icon");
  return `<img data-k="icon" src="${source}" width="${size}" height="${size}">`;
}

function arrow(kind = T.arrow, turn = 0, size = T.web ? 14 : 11) {
  const path = { solid: '<path d="M3 6h10l-5 5z" fill="currentColor" stroke="none"/>', chevron: '<path d="M2 5l6 6 6-6" stroke-width="1.6"/>', both: '<path d="M4 6l4-4 4 4M4 10l4 4 4-4" stroke-width="2"/>' }[kind];
  return svg(size, size, `<g transform="rotate(${turn} 8 8)">${path}</g>`);
}
const SIGNS = { close: "M1 1l14 14M15 1L1 15", low: "M1 8h14", floor: "M2 14h10", full: "M1.500 1.500h13v13h-13z", back: "M1.500 4.500h10v10h-10zM4.500 4.500v-3h10v10h-3", plus: "M8 1v14M1 8h14", bars: "M0 3h16M0 8h16M0 13h16" };
const sign = (name, size = 10, weight = 1.6) => svg(size, size, `<path d="${SIGNS[name]}" stroke-width="${weight}"/>`, "icon");
const greyed = () => `color:${T.pale};${T.old ? "" : `opacity:${pick(0.55, 0.7)};`}`;

function button(text, extra = "") {
  const off = odds(0.08), look = !off && odds(0.2) ? T.primary() : T.button;
  const face = text ?? (odds(0.2) ? icon(Math.min(T.icon, T.height - 4)) : "") + `<span>${odds(0.5) ? keyed(capital(any(ASSETS.verbs))) : label(1, pick(1, 2, 3))}${pick("", "", "", "", "...", " >")}</span>` + (odds(0.04) ? arrow() : "");
  const width = text ? 0 : pick(0, 0, 73, 73, 88, int(60, 190));
  return div(`${CENTRE}gap:5px;height:${T.height + pick(0, 0, 2, 3, int(0, 12))}px;min-width:${width}px;padding:0 ${int(4, T.web ? 22 : 12)}px;${look}${off ? greyed() : ""}${extra}`, face, off ? "button disabled" : "button");
}

function tool(framed = false, size = T.icon, text = "") {
  const pad = size > 20 ? 5 : 3, lit = odds(0.05), off = odds(0.1);
  return div(`${CENTRE}gap:4px;padding:${pad}px ${pad + (text ? 2 : 0)}px;${framed ? T.button : lit ? T.chosen : ""}${off ? "filter:grayscale(1);opacity:.5;" : ""}`, icon(size) + text + (odds(0.12) ? arrow(T.arrow, 0, 8) : ""), off ? "button disabled" : "button");
}

const bigTool = (size = 32) => div(`display:flex;flex-direction:column;align-items:center;padding:3px 6px;gap:2px;line-height:1.2;min-width:42px;height:${size + 38}px;${odds(0.05) ? T.chosen : ""}`, icon(size) + div("", words(1, 1)) + pick("", "", div("", words(1, 1)), arrow(T.arrow, 0, 8), row(words(1, 1) + arrow(T.arrow, 0, 8), 2)), "button");

function field(width = pick(int(24, 70), int(70, 220), int(120, 420), int(120, 640)), extra = "") {
  const off = odds(0.1), focused = !off && odds(0.12), inner = Math.min(16, T.height - 5);
  let text = pick("", "", "", value(), value(), value(), `<span style="color:${T.pale}">${words(1, 3)}</span>`, odds(0.3) ? pick("•", "●", "*").repeat(int(4, 12)) : "");
  if (focused) text = odds(0.5) ? `<span style="background:${T.accent};color:#fff">${text}</span>` : text + div(`width:1px;height:${T.size + 2}px;background:${T.ink}`);
  const fill = off ? `background:${T.shade(pick(0, 2, 5))};` : T.family === "erp" && (focused || odds(0.05)) ? "background:#fef09e;color:#000;" : "";
  const lead = width > 90 && odds(0.07) ? icon(inner) : "", trail = width > 60 && odds(0.13) ? icon(inner) : "";
  return div(`${FLEX}gap:4px;overflow:hidden;width:${width}px;height:${T.height}px;padding:0 ${T.web ? 9 : 3}px;${T.field}${focused ? T.focus : ""}${fill}${extra}`, lead + div(`${FLEX}flex:1;overflow:hidden;${odds(0.1) ? "justify-content:flex-end" : ""}`, text) + trail, "field");
}

// A field whose label lies in it until there is text, and then floats above.
function floating(width = int(140, 320), style = T.size % 3) {
  const text = pick("", value()), up = text || odds(0.2), height = style ? T.size + int(26, 40) : T.size + int(8, 16), lit = up && odds(0.25);
  const line = `${lit ? 2 : 1}px solid ${lit ? T.accent : T.shade(style === 1 ? int(20, 45) : 42)}`;
  const look = [`border-bottom:${line}`, `border:${line};border-radius:4px`, `border-bottom:${line};background:${T.shade(6)};padding-top:14px`][style];
  const name = div(`position:absolute;left:${style ? 9 : 0}px;color:${pick(T.pale, T.shade(int(52, 68)))};${up ? `font-size:${T.size - 3}px;top:${[-14, -8, 4][style]}px;${style === 1 ? `background:${T.face};padding:0 4px` : ""}` : ""}`, words(1, 2));
  return div(`${FLEX}position:relative;margin-top:12px;width:${width}px;height:${height}px;padding-left:${style ? 12 : 0}px;${look}`, name + text, "field");
}

const area = (width = int(150, 480)) => div(`width:${width}px;height:${int(44, 150)}px;display:flex;overflow:hidden;${T.field}`, div("flex:1;white-space:normal;padding:4px", pick("", words(2, 8), words(8, 30))) + (odds(0.3) ? scrollbar(true) : ""), "field");

function dropdown(width = pick(int(44, 100), int(90, 300), int(90, 300), int(260, 620))) {
  const look = odds(T.family === "mac" ? 0.9 : 0.35) && !T.web && T.family !== "classic" ? T.button : T.field, off = odds(0.06);
  return div(`${FLEX}overflow:hidden;width:${width}px;height:${T.height}px;padding:${T.family === "classic" ? 2 : 0}px;padding-left:${T.web ? 9 : 4}px;${look}${off ? greyed() : odds(0.06) ? T.focus : ""}`,
    div("flex:1;overflow:hidden", odds(0.8) ? value() : "") + div(`${CENTRE}height:100%;width:${T.web ? 26 : 17}px;${T.arrowBox}`, arrow()), off ? "dropdown disabled" : "dropdown");
}

function spinner(width = int(46, 130)) {
  const half = (turn) => div(`${CENTRE}height:50%;width:16px;${T.arrowBox}`, arrow(T.arrow === "both" ? "chevron" : T.arrow, turn, 8));
  return div(`${FLEX}overflow:hidden;width:${width}px;height:${T.height}px;padding:1px 1px 1px 4px;${T.field}`, div("flex:1", `${int(0, 500)}`) + div("height:100%", half(180) + half(0)), "spinner");
}

function mark(kind, on = odds(0.45), off = odds(0.1)) {
  const size = T.mark, mixed = kind === "checkbox" && odds(0.05), lit = !off && odds(0.08), filled = (on || mixed) && T.markFilled;
  const spot = (side, round) => div(`width:${side}px;height:${side}px;border-radius:${round}%;background:currentColor`);
  const stroke = (path) => svg(size - 2, size - 2, `<path d="${path}" stroke-width="${T.tickWeight}"/>`);
  const inner = mixed ? pick(stroke("M3 8h10"), spot(size - 6, 0)) : !on ? "" : kind === "radio" ? spot(Math.round(size * T.dot), 50) : stroke(T.tick);
  const look = (filled ? `background:${T.accent};border-color:${T.accent};color:#fff;` : lit ? `background:${T.wash};border-color:${T.accent};` : "") + (lit ? pick("", `box-shadow:0 0 0 ${int(1, 3)}px ${T.wash};`) : "");
  const grey = pick("opacity:.5;filter:grayscale(1);", `background:${T.shade(int(0, 8))};color:${T.pale};border-color:${T.shade(22)};`);
  return div(`${CENTRE}width:${size}px;height:${size}px;${T.markBox}color:${T.tickInk};${look}${kind === "radio" ? "border-radius:50%;" : ""}${off ? grey : ""}`, inner, `${kind}${mixed ? " mixed" : on ? " checked" : ""}${off ? " disabled" : ""}`);
}

function toggle(on = odds(0.5)) {
  const height = int(16, 24), hollow = !on && odds(0.4);
  return div(`${FLEX}width:${height * 2 - int(0, 5)}px;height:${height}px;padding:2px;border-radius:20px;justify-content:${on ? "flex-end" : "flex-start"};${hollow ? `border:1px solid ${T.ink}` : `background:${on ? T.accent : T.shade(25)}`}`, div(`width:${height - (hollow ? 9 : 4)}px;aspect-ratio:1;border-radius:50%;background:${hollow ? T.ink : "#fff"}`), on ? "checkbox checked" : "checkbox");
}

function choice(kind = pick("checkbox", "checkbox", "radio")) {
  const off = odds(0.08), text = div(off ? `color:${T.pale}` : odds(0.05) ? `outline:1px dotted ${T.ink}` : "", label(1, 5));
  if (odds(0.05)) return row(div(`min-width:${T.size * 14}px`, text) + mark(kind), 6);
  return row((kind === "checkbox" && !T.old && odds(0.12) ? toggle() : mark(kind, odds(0.45), off)) + text, T.markGap);
}

const link = () => `<span data-k="link" style="white-space:nowrap;color:${T.link};${T.size % 3 ? "text-decoration:underline" : ""}">${words(1, 3)}</span>`;

function slider(width = int(80, 280)) {
  const at = int(0, 92), thumb = T.old || odds(0.3) ? `width:${int(8, 11)}px;height:19px;${pick(T.button, `background:${T.accent};`)}` : `width:16px;height:16px;border-radius:50%;${pick(`background:${T.accent}`, `background:#fff;border:1px solid ${T.edge}`)}`;
  return div(`${FLEX}position:relative;width:${width}px;height:20px`, div(`width:100%;height:${int(2, 6)}px;${T.old ? T.field : `background:linear-gradient(90deg,${pick(T.accent, T.edge)} ${at}%,${T.shade(20)} ${at}%)`}`) + div(`position:absolute;left:${at}%;${thumb}`), "slider");
}

const well = () => div(`padding:4px;${T.button}`, div(`width:${int(24, 110)}px;height:${T.height - 8}px;border:1px solid #0006;background:${hsl(int(0, 359), int(0, 90), int(20, 80))}`), "button");
const upright = (inner) => div("width:20px;height:130px", div("transform-origin:10px 10px;transform:rotate(90deg)", inner));
const progress = () => div(`width:${int(90, 320)}px;height:${int(8, 22)}px;${T.field}background:${T.shade(7)}`, div(`height:100%;width:${int(5, 95)}%;background:${pick(T.accent, "#06b025")}`));

function scrollbar(upright) {
  const thin = !T.old && T.family !== "flat" && T.size % 2, size = thin ? 11 : 17, along = upright ? "height" : "width";
  const end = (turn) => (thin ? "" : div(`${CENTRE}width:${size}px;height:${size}px;${T.old ? T.button : ""}`, arrow(T.old ? "solid" : "chevron", turn, 9)));
  return div(`display:flex;flex-direction:${upright ? "column" : "row"};align-self:stretch;${upright ? "width" : "height"}:${size}px;background:${T.shade(thin ? 3 : pick(0, 4))}`,
    end(upright ? 180 : 90) + div(`${along}:${pick(0, int(0, 30))}%`) + div(`${along}:${int(10, 45)}%;${T.old ? T.button : `background:${T.shade(int(16, 36))};${thin ? "margin:2px;border-radius:5px" : ""}`}`) + div("flex:1") + end(upright ? 0 : 270), "scrollbar");
}

const picture = (width = int(64, 340), height = int(56, 240)) => `<img data-k="picture" src="${any(ASSETS.pictures)}" style="width:${width}px;height:${height}px;object-fit:cover;border-radius:${pick(0, 0, T.radius)}px">`;
const heading = () => div(`font-size:${T.size + int(0, 14)}px;font-weight:${pick(300, 400, 700, 700)};color:${pick(T.ink, T.ink, T.accent)}`, words(1, 4));
const paragraph = (width = int(180, 560)) => div(`white-space:normal;width:${width}px;line-height:${pick(1.2, 1.35, 1.6)};${odds(0.15) ? "font-family:Liberation Serif" : ""}`, times(int(1, 6), () => words(3, 10) + pick(". ", ", ", ` ${number()} `, ` <b>${word()}</b> `) + (odds(0.25) ? link() + " " : "")));
