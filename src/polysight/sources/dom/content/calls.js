// What `__init__.py` calls, with `this` a node.

const isDocument = this.nodeType === Node.DOCUMENT_NODE;
const element = isDocument ? this.body ?? this.documentElement : this;
globalThis.sweeps ??= new WeakMap();

// A page that is still arriving has only its first rows.
async function arrival(end) {
  while (document.readyState === "loading" && performance.now() < end) await pause(50);
  return document.readyState === "loading" ? "the page is still loading" : "";
}

const calls = {
  async table(milliseconds, mostRows) {
    const end = performance.now() + milliseconds, late = await arrival(end);
    const inner = element.matches(`${TABLE}, ${LIST}`) ? [] : gather(element, `${TABLE}, ${LIST}`).filter(isShown);
    const sweep = new Sweep(inner.length === 1 ? inner[0] : element, end, mostRows);
    if (sweep.takesTheWheel) return null;
    const { headers, body, footers } = await sweep.run();
    const rows = [...headers, ...body, ...footers];
    const places = layOut(rows.slice(0, headers.length + mostRows + 1));
    globalThis.sweeps.set(element, { sweep, body: places.slice(headers.length) });
    return {
      rows: places.map((row) => row.map((place) => place?.cell.text ?? "")),
      headers: headers.length,
      count: rows.length,
      swept: body[0]?.seenAt !== undefined,
      total: sweep.total,
      cut: late || sweep.cut,
    };
  },

  cell(row, column) {
    const { sweep, body } = globalThis.sweeps.get(element) ?? {}, place = body?.[row]?.[column];
    return place && Object.assign(sweep, { end: Infinity }).revisit(place.row, place.cell);
  },

  async text(milliseconds) {
    const [end, known, missed] = [performance.now() + milliseconds, new Map(), []];
    let cut = await arrival(end);
    const scrolls = (n) => n.scrollHeight > n.clientHeight + 1 && /auto|scroll/.test(styleOf(n).overflowY);
    for (const box of [element, ...element.querySelectorAll("*")].filter(scrolls)) {
      if (box.matches("html, body, textarea, select") || !box.firstElementChild) continue;
      const inner = gather(box, `${TABLE}, ${LIST}`);
      const table = box.matches(`${TABLE}, ${LIST}`) || inner.length !== 1 ? box : inner[0];
      const sweep = new Sweep(table, end, Infinity);
      if (sweep.scroller !== box || !sweep.gaps(sweep.look().body).some((gap) => gap > box.clientHeight / 2)) continue;
      const before = tidy(rawWords(table)), { headers, body, footers } = await sweep.run();
      const whole = [...headers, ...body, ...footers].map(textOf).join("\n");
      // The room may have been no more than a margin, and then its rows are only a part of it.
      if (whole.length > before.length) known.set(table, whole);
      cut ||= sweep.cut;
    }
    const text = tidy(rawWords(element, known, missed));
    return missed.length ? null : { text, cut };
  },
};
if (!element.isConnected) return "gone";
return element.nodeType === Node.ELEMENT_NODE ? calls[method](...args) : null;
