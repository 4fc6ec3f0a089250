// Reading every row of a list that makes only those in view, or loads more at its end.

// How long the page must be still before its rows are believed. A sweep that meets a row which has
// changed since it was read starts again with the next of these.
const LULLS = [0, 60, 400];
const MOST_HEADERS = 20;
// A page may put off loading its next rows until the scrolling has stopped. It does so in batches.
const LAST_LULL = 400, LARGEST_BATCH = 500;
const REDRAW_PATIENCE = 1500, FETCH_PATIENCE = 5000;

const pause = (ms) => new Promise((go) => setTimeout(go, ms));
const frame = () => new Promise((go) => { requestAnimationFrame(go); setTimeout(go, 100); });
// Unlike a timer, a message is not put off.
const turn = () => new Promise((go) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = go; port2.postMessage(0); });
const textOf = (row) => row.cells.map((cell) => cell.text).join("\t");
const isSame = (a, b) => (a.number && b.number ? a.number === b.number : Math.abs(a.top - b.top) < Math.max(1, a.height / 2));
const isAfter = (a, b) => (a.number && b.number ? a.number > b.number : a.top > b.top && !isSame(b, a));

class Sweep {
  constructor(table, end, mostRows) {
    const rows = rowsOf(table);
    Object.assign(this, { table, end, mostRows, cut: "" });
    this.middle = rows[Math.floor(rows.length / 2)] ?? table;
    this.scroller = scrollerOf(this.middle);
    this.sideways = scrollerOf(this.middle, "overflowX", "Width");
    this.home = [];
    for (let n = up(this.middle); n; n = up(n)) if (n.scrollTo) this.home.push([n, n.scrollLeft, n.scrollTop]);
  }

  get total() {
    const stated = +this.table.ariaRowCount || +rowsOf(this.table, MOST_HEADERS)[0]?.ariaSetSize * !this.table.matches("[role=tree]");
    return stated > 0 ? stated : null;
  }

  look() {
    return readRows(this.table, this.scroller);
  }

  async move(top, left = this.sideways.scrollLeft) {
    this.scroller.scrollTo({ top, behavior: "instant" });
    this.sideways.scrollTo({ left, behavior: "instant" });
    // The real event comes with the next frame. Most lists redraw on this one at once.
    for (const n of new Set([this.scroller, this.sideways])) {
      const isPage = n === document.scrollingElement;
      (isPage ? document : n).dispatchEvent(new Event("scroll", { bubbles: isPage }));
    }
    await turn();
  }

  // Some lists have no scroller, and redraw their rows as the wheel turns. Only a real one will do.
  get takesTheWheel() {
    if (this.scroller !== document.scrollingElement && this.table.contains(this.scroller)) return false;
    const send = (deltaY) => {
      // What listens further out scrolls the whole page.
      const hear = (event) => event.stopPropagation();
      const event = new WheelEvent("wheel", { deltaY, bubbles: true, cancelable: true, composed: true });
      document.body.addEventListener("wheel", hear);
      const isFree = (rowsOf(this.table, 3).at(-1) ?? this.table).dispatchEvent(event);
      document.body.removeEventListener("wheel", hear);
      return !isFree;
    };
    return send(1) && (send(-1), true);
  }

  // Whether a row's cells leave room for more columns.
  lacksColumns({ cells }) {
    const { sideways, table } = this, boxes = cells.map((cell) => cell.element.getBoundingClientRect());
    if (!cells.length || sideways.scrollWidth <= sideways.clientWidth + 1) return false;
    const span = Math.max(...boxes.map((box) => box.right)) - Math.min(...boxes.map((box) => box.left));
    const room = table.contains(sideways) ? sideways.scrollWidth : table.scrollWidth;
    return table.ariaColCount > cells.length || (cells[0].column !== null && room - span > Math.max(...boxes.map((box) => box.width)));
  }

  get isLoading() {
    const recent = [...(globalThis.fetches?.values() ?? [])].some((began) => performance.now() - began < FETCH_PATIENCE);
    return recent || !!this.table.closest("[aria-busy=true]");
  }

  async still(lull) {
    if (!lull && !this.isLoading) return;
    let changed = false;
    const observer = new MutationObserver(() => (changed = true));
    observer.observe(this.table, { subtree: true, childList: true, characterData: true });
    const began = performance.now();
    await frame();
    do {
      changed = this.isLoading;
      await pause(lull || 20);
    } while (performance.now() < Math.min(this.end, began + (this.isLoading ? FETCH_PATIENCE : REDRAW_PATIENCE)) && (changed || this.isLoading));
    observer.disconnect();
  }

  // The rows once `ready` holds of them; null if it never does.
  async await(ready, lull) {
    let patience = performance.now() + REDRAW_PATIENCE;
    for (; performance.now() < patience; await frame()) {
      await this.still(lull);
      const now = this.look();
      if (ready(now.body)) return now;
    }
    return null;
  }

  // The room above the first row and below the last that is kept for rows which are not there.
  gaps(body) {
    if (!body.length) return [0, 0];
    const { scroller, table } = this, [first, last] = [body[0], body.at(-1)];
    const own = scroller !== document.scrollingElement && scroller.textContent.trim() === table.textContent.trim() || table.contains(scroller) && scroller !== document.scrollingElement;
    const whole = own ? { top: 0, height: scroller.scrollHeight } : placeOf(table, scroller);
    const fixed = (parts) => parts.reduce((sum, n) => sum + n.getBoundingClientRect().height, 0);
    const heads = fixed(rowsOf(table, MOST_HEADERS).filter((n) => n.parentElement?.localName === "thead" || n.querySelector("[role=columnheader]")));
    const above = first.top - whole.top - heads - fixed(gather(table, "caption"));
    const below = whole.top + whole.height - last.top - last.height - fixed(gather(table, "tfoot"));
    const scrolls = whole.height > scroller.clientHeight;
    return [above, below].map((gap) => (scrolls && gap > 1.5 * Math.max(first.height, last.height) ? gap : 0));
  }

  async run() {
    let found = this.look();
    const rest = this.scroller.scrollHeight - this.scroller.clientHeight - this.scroller.scrollTop;
    const last = found.body.at(-1), shows = !last || last.top < this.scroller.scrollTop + this.scroller.clientHeight;
    const count = found.headers.length + found.body.length + found.footers.length;
    this.isVirtual = this.gaps(found.body).some(Boolean) || this.total > count || (!!last && this.lacksColumns(last));
    if (!this.isVirtual && (rest < 1 || shows || found.body.length > this.mostRows)) return found;
    try {
      if (!this.isVirtual && !(await this.grows(last, count))) return found;
      for (const lull of LULLS) {
        this.cut = "";
        found = await this.pass(lull);
        if (!this.cut || performance.now() > this.end) break;
      }
      return found;
    } finally {
      await this.goHome();
    }
  }

  // Whether a list that seems whole gets other rows when its last one comes into view.
  async grows(last, count) {
    const summary = () => { const rows = rowsOf(this.table); return `${rows.length} ${rows.at(-1)?.textContent}`; };
    const before = summary();
    await this.move(last.top + last.height - this.scroller.clientHeight / 2);
    await this.still(count > LARGEST_BATCH ? LULLS[1] : LAST_LULL);
    return summary() !== before;
  }

  async goHome() {
    const was = (scroller) => this.home.find(([n]) => n === scroller);
    await this.move(was(this.scroller)[2], was(this.sideways)[1]);
    for (const [n, left, top] of this.home) n.scrollTo({ left, top, behavior: "instant" });
    if (this.isVirtual) await this.still(LULLS[1]);
  }

  // Each page starts with the last row of the one before, so that none is missed or doubled.
  async pass(lull) {
    const { scroller } = this;
    await this.move(this.table.contains(scroller) ? 0 : placeOf(this.table, scroller).top);
    await this.still(Math.max(lull, LULLS[1]));
    let page = await this.await((body) => !this.gaps(body)[0], 0) ?? this.look();
    const found = { ...page, body: [] };
    const margin = Math.min(page.body[0]?.top - scroller.scrollTop, scroller.clientHeight / 4);
    for (let fresh = page.body; fresh.length;) {
      await this.widen(page, fresh, found.headers, lull);
      for (const row of fresh) found.body.push(Object.assign(row, { seenAt: scroller.scrollTop }));
      const last = found.body.at(-1);
      if (found.body.length > this.mostRows) break;
      if (performance.now() > this.end) return this.stop(found, "the time ran out");
      const holdsLast = (body) => body.some((row) => isSame(last, row) && textOf(row) === last.text);
      const follows = (body) => body.filter((row) => isAfter(row, last));
      await this.move(last.top - margin);
      const atEnd = () => scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - 2;
      page = await this.await((body) => holdsLast(body) && (follows(body).length || atEnd() || !this.gaps(body)[1]), lull);
      if (page && !follows(page.body).length) page = await this.await(holdsLast, Math.max(lull, LAST_LULL));
      if (!page) return this.stop(found, "the rows changed while they were read");
      fresh = follows(page.body);
      found.footers = page.footers;
    }
    return found;
  }

  // A grid may make only the columns in view, too. Their numbers say where they belong.
  async widen(page, rows, headers, lull) {
    const { scroller, sideways } = this, home = sideways.scrollLeft;
    for (const row of rows) row.text = textOf(row);
    if (!this.lacksColumns(rows[0])) return;
    for (let left = 0; left < sideways.scrollWidth; left += sideways.clientWidth * 0.8) {
      await this.move(scroller.scrollTop, left);
      await this.still(Math.max(lull, 20));
      const now = this.look();
      const pairs = [...rows.map((row) => [row, now.body.find((other) => isSame(row, other))]), ...headers.map((row, i) => [row, now.headers[i]])];
      for (const [row, other] of pairs) {
        const more = other?.cells.filter((cell) => cell.column !== null && !row.cells.some((old) => old.column === cell.column));
        for (const cell of more ?? []) row.cells.push(Object.assign(cell, { seenAt: left }));
      }
    }
    await this.move(scroller.scrollTop, home);
  }

  stop(found, why) {
    this.cut = why;
    return found;
  }

  // The element of a cell that `run` read, scrolling back to its row if that has been unmade.
  async revisit(row, cell) {
    const again = (body) => body.find((other) => isSame(row, other) && textOf(other) === (row.text ?? textOf(row)));
    if (row.seenAt === undefined) return cell.element;
    let now = again(this.look().body);
    if (!now) {
      await this.move(row.top - this.scroller.clientHeight / 2);
      now = again((await this.await(again, LULLS[1]))?.body ?? []);
    }
    if (now && cell.seenAt !== undefined) {
      await this.move(this.scroller.scrollTop, cell.seenAt);
      await this.still(LULLS[1]);
      return this.look().body.find((other) => isSame(row, other))?.cells.find((other) => other.column === cell.column)?.element;
    }
    return now?.cells[row.cells.indexOf(cell)].element;
  }
}
