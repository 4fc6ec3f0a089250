// Pages with little or no style, whose controls the browser draws in its own way.
function nativeLine() {
  const off = () => (odds(0.06) ? " disabled" : ""), name = () => words(1, 2) + T.colon + pick(" ", " ", "<br>");
  const tag = (html, kind, state = off()) => html.replace(/^<\w+/, `$& data-k="${kind}${state}"${state}`);
  const push = () => tag(`<button>${pick(capital(any(ASSETS.verbs)), words(1, 2), word(), number())}</button>`, "button") + " ";
  const tick = (kind, on = odds(0.4)) => tag(`<input type=${kind}${on ? " checked" : ""}>`, kind + (on ? " checked" : "")) + pick("", " ") + words(1, 2);
  const entry = () => tag(`<input size=${int(2, 34)} type=${pick("text", "text", "text", "password")} ${pick("", "", `value="${value()}"`, `placeholder="${words(1, 2)}"`)}>`, "field", "");
  const rows = (count, current = int(-2, count - 1)) => times(count, (index) => div(index === current ? T.chosen : "", words(1, 2), index === current ? "item selected" : "item"));
  return div(`margin:${T.gap}px 0`, pick(
    () => name() + entry(), () => name() + entry(), () => entry() + " " + push(),
    () => name() + tag(`<select><option>${value()}</select>`, "dropdown") + pick("", " " + push()),
    () => name() + tag(`<textarea rows=${int(2, 5)} cols=${int(14, 40)}>${pick("", words(2, 14))}</textarea>`, "field", ""),
    () => name() + tag(`<input type=range value=${pick(0, int(0, 100))}>`, "slider"),
    () => times(int(1, 4), push), () => times(int(1, 4), () => push() + "<br>"),
    (kind = pick("checkbox", "radio"), end = pick(" ", "<br>")) => times(int(2, 4), () => tick(kind) + end),
    (kind = pick("checkbox", "radio"), end = pick(" ", "<br>")) => times(int(2, 4), () => tick(kind) + end),
    () => div(`display:flex;width:${int(120, 240)}px;border:1px solid ${T.edge}`, div(`flex:1;overflow:hidden;padding-bottom:${pick(0, 50)}px`, rows(int(2, 8))) + (odds(0.5) ? scrollbar(true) : "")),
    () => paragraph(int(150, 340)), () => row(times(int(2, 4), () => div("", pick(value(), words(1, 1)))), int(14, 50)),
    () => div(`padding:3px;white-space:normal;width:${int(150, 300)}px;background:${pick("#ff0", T.wash, T.shade(8))}`, words(3, 14)),
    () => pick(tabs, surface, blank, () => table(int(2, 5)), () => row(times(int(2, 6), () => icon()), int(6, 20)))(),
  )());
}

// Fields that are only a line, among the rules and frames that are no fields.
function linedLine() {
  const width = int(140, 300), ink = pick(T.ink, T.shade(int(25, 75))), text = () => pick("", "", words(1, 1), value());
  const entry = (lit = odds(0.12)) => div(`${FLEX}width:${width}px;height:${T.size + int(8, 14)}px;border-bottom:${lit ? `2px solid ${T.accent}` : `1px solid ${T.shade(int(32, 52))}`}`, text(), "field");
  const ruled = (inner, k) => div(`width:${width + int(0, 1) * 60}px;padding:${T.gap}px 0;border-bottom:1px solid ${pick(T.ink, T.shade(int(62, 85)), T.shade(int(8, 18)))}`, inner, k);
  return div(`margin:${int(6, 14)}px 0`, pick(
    () => row(words(1, 2) + T.colon + entry(), int(4, 10)), () => row(words(1, 1) + entry(), 5),
    () => column(words(1, 2) + entry(), int(0, 3)), () => column(words(1, 1) + entry(), 0),
    () => floating(width, 0), () => floating(width, 0), () => floating(width, 0), () => floating(width, 0), () => floating(width, 0),
    () => floating(width, 1), () => floating(width, 2), () => floating(width, 2),
    () => ruled(`<b style="font-size:${T.size + int(0, 6)}px">${words(1, 2)}</b>`),
    (look = `width:${width + 60}px;padding:${int(4, 9)}px 0;border-bottom:1px solid ${ink}`) => pick("", div("margin-bottom:14px", words(1, 1))) + times(int(3, 5), () => div(look, words(1, 2), "item")),
    (line = `<hr style="width:${width + 80}px;margin:${int(8, 18)}px 0">`) => pick(heading(), "") + line + div("margin:16px 0", words(2, 4)) + line,
    () => `<fieldset style="width:${width + 60}px"><legend>${words(1, 2)}</legend>${times(int(1, 2), () => choice())}</fieldset>`,
    () => div(`width:${width}px;padding:2px;outline:${pick("1px dashed", "1px dotted", "2px solid")} ${pick(T.edge, T.wash, T.accent)}`, choice()),
    nativeLine,
  )());
}

function nativeScreen(number, line) {
  seed = number;
  T = makeTheme("plain");
  Object.assign(T, { size: int(10, 17), font: pick("DejaVu Sans", "Liberation Sans", "Liberation Sans", "Liberation Serif"), face: T.dark ? T.face : pick("#fff", "#fff", T.face) });
  const inherit = odds(0.4) ? "<style>input,button,select,textarea{font:inherit}</style>" : "";
  return inherit + div(`${base()}inset:0;padding:8px;display:flex;flex-flow:column wrap;align-content:flex-start;column-gap:${int(16, 50)}px;color-scheme:${T.dark ? "dark" : "light"}`, times(48, () => line()), "layer");
}
