// The rows that a table, a grid or a list has in the page at this moment.

const TABLE = "table:not([role=none], [role=presentation]), [role=table], [role=grid], [role=treegrid]";
const LIST = "ul, ol, menu, select, [role=list], [role=listbox], [role=tree], [role=feed]";
const ROW = "tr, [role=row]";
const ITEM = "li, option, [role=listitem], [role=option], [role=treeitem], [role=article]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";

function scrollerOf(n, overflow = "overflowY", side = "Height") {
  for (let above = up(n); above && above !== document.documentElement; above = up(above)) {
    const scrolls = above.nodeType === Node.ELEMENT_NODE && /auto|scroll/.test(styleOf(above)[overflow]);
    if (scrolls && above[`scroll${side}`] > above[`client${side}`] + 1) return above;
  }
  return document.scrollingElement;
}

// With the rows of a tree's open branches.
const itemsOf = (list, fence) => gather(list, ITEM, fence).flatMap((item) =>
  item.role === "treeitem" ? [item, ...itemsOf(item, fence)] : [item]);

function isLine(n) {
  const [first, second] = elementsIn(n).map((part) => part.getBoundingClientRect());
  return cellsOf(n).length > 1 && second.left >= first.right - 1 && second.top < first.bottom;
}

// Rows of plain boxes, however they are grouped, if they all have the same columns.
function plainLines(box) {
  const below = (n) => elementsIn(n).filter(isShown).flatMap((part) => (isLine(part) || !part.childElementCount ? [part] : below(part)));
  const rows = below(box), lines = rows.filter(isLine);
  const isGrid = lines.length >= 2 * Math.max(1, rows.length - lines.length) && new Set(lines.map((n) => cellsOf(n).length)).size === 1;
  const isStack = lines.every((n, i) => !i || n.getBoundingClientRect().top !== lines[i - 1].getBoundingClientRect().top);
  return isGrid && isStack ? rows : null;
}

// A list made of plain boxes: the children of the box that has the most of them.
function plainRows(box) {
  let children = elementsIn(box);
  while (children.length < 4) {
    const inner = children.map(plainRows).reduce((a, b) => (b.length > a.length ? b : a), []);
    const tall = (n) => n.getBoundingClientRect().top;
    return inner.length > children.length && new Set(inner.map(tall)).size > 1 ? inner : children;
  }
  return children;
}

function rowsOf(table, most = Infinity) {
  let rows = table.localName === "table" ? [...table.rows] : gather(table, ROW, "[role=grid], [role=table]");
  if (!rows.length || table.matches(LIST)) rows = itemsOf(table);
  if (!rows.length && !table.matches(TABLE)) rows = plainLines(table) ?? plainRows(table);
  return rows.filter((row) => most > 0 && isShown(row) && !isSpacer(row) && most--);
}

// In a flat CSS grid nothing stands for a row.
function isGridCell(n) {
  const style = n.parentElement && !n.matches(`${ROW}, ${ITEM}`) ? styleOf(n.parentElement) : null;
  return /grid/.test(style?.display) && style.gridTemplateColumns.includes(" ") && n.offsetWidth < 0.9 * n.parentElement.offsetWidth;
}

// What a virtual list puts in the place of the rows that it has not made.
function isSpacer(row) {
  if (row.childElementCount > 1 || row.textContent.trim() || row.querySelector("input, img, svg, select, textarea")) return false;
  const [part, box] = [row.firstElementChild, row.getBoundingClientRect()];
  if (row.shadowRoot || isGridCell(row)) return false;
  if (box.height < 2 || row.ariaHidden === "true" || part?.colSpan > 1) return true;
  if (!part) return row.matches(ROW) || !row.matches(ITEM) && row.className === "" || box.height > 100;
  return box.height > 100 || row.parentElement?.querySelector(":scope > tr > td + td") != null;
}

function cellsOf(row) {
  const cells = row.matches(ROW) ? gather(row, CELL) : [];
  if (cells.length || row.matches(ITEM)) return cells.length ? cells : [row];
  // Plain boxes side by side, with no words between them.
  const parts = elementsIn(row), bare = [...inside(row)].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim());
  const laidOut = /flex|grid/.test(styleOf(row).display) || parts.every((n) => styleOf(n).display !== "inline");
  return parts.length > 1 && !bare && laidOut ? parts : [row];
}

// Where a row lies in all that `scroller` scrolls.
function placeOf(row, scroller) {
  const origin = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  let box = row.getBoundingClientRect();
  if (!box.height && row.firstElementChild) box = row.firstElementChild.getBoundingClientRect();
  return { top: box.top - origin + scroller.scrollTop, height: box.height };
}

function describeCell(cell, row) {
  const branches = cell.role === "treeitem" ? new Map(gather(cell, `${LIST}, [role=group]`).map((n) => [n, ""])) : null;
  const rowSpan = +cell.ariaRowSpan || (cell.rowSpan === 0 ? row.parentElement.rows.length - row.sectionRowIndex : cell.rowSpan);
  return {
    element: cell,
    text: cell.localName === "option" ? cell.label : branches ? tidy(rawWords(cell, branches)).trim() : cellWords(cell),
    column: cell.ariaColIndex ? cell.ariaColIndex - 1 : null,
    across: +cell.ariaColSpan || cell.colSpan || 1,
    down: rowSpan || 1,
    // A collapsed column keeps its cells, and gives them no room.
    squeezed: cell !== row && cell.getBoundingClientRect().width < 1 && styleOf(cell).display !== "contents",
    heads: cell.role ? cell.role === "columnheader" : cell.localName === "th" && !/^row/.test(cell.scope),
  };
}

// Whether the row at `index`, which only headers come before, is one too.
function isHeader(rows, index) {
  const { element, cells } = rows[index], heads = cells.filter((cell) => cell.heads);
  if (element.parentElement?.localName === "thead") return true;
  if (!heads.length || cells.some((cell) => !cell.heads && cell.text)) return false;
  if (heads[0].element.role) return true;
  if (rows[0].element.parentElement?.localName === "thead") return false;
  if (heads.length > 1 || !cells[0].heads) return true;
  // A `th` that starts a row by itself heads that row, or its group, unless it is the table's title.
  return cells.length === 1 ? !index || rows[index - 1].cells.length === 1 : !index && !rows[1]?.cells[0]?.heads;
}

// Top to bottom. A grid with pinned columns has each row in several parts, which are joined.
function readRows(table, scroller) {
  const joined = new Map(), rows = [];
  for (const element of rowsOf(table)) {
    const isCell = isGridCell(element), parts = isCell ? [element] : cellsOf(element);
    const cells = parts.filter((n) => n === element || styleOf(n).display !== "none").map((n) => describeCell(n, element));
    const number = +element.ariaRowIndex || null, place = placeOf(element, scroller), above = rows.at(-1);
    // A sticky row is drawn away from its place.
    if (above && styleOf(element).position === "sticky") place.top = above.top + above.height;
    const key = number ?? (isCell || element.role === "row" ? `at ${Math.round(place.top)}` : element);
    if (joined.has(key)) {
      joined.get(key).cells.push(...cells);
      continue;
    }
    rows.push({ element, cells, number, foots: element.parentElement?.localName === "tfoot", ...place });
    joined.set(key, rows.at(-1));
  }
  const first = rows.findIndex((_, index) => !isHeader(rows, index));
  const headers = first < 0 ? rows : rows.slice(0, first), rest = rows.slice(headers.length);
  const body = rest.filter((row) => !row.foots).sort((a, b) => Math.round(a.top - b.top));
  return { headers, body, footers: rest.filter((row) => row.foots) };
}

// For each row, the cell in each column. One that spans stands in every place that it covers.
function layOut(rows) {
  const places = rows.map(() => []), used = new Set();
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of row.cells) {
      while (cell.column === null && places[y][x]) x++;
      x = cell.column ?? x;
      if (!cell.squeezed) used.add(x);
      for (let dy = 0; dy < cell.down && y + dy < rows.length; dy++) {
        // A span ends with its section.
        if (rows[y + dy].element.parentNode !== row.element.parentNode && cell.element.rowSpan) break;
        for (let dx = 0; dx < cell.across; dx++) places[y + dy][x + dx] = { cell, row };
      }
      x += cell.across;
    }
  });
  const columns = [...used].sort((a, b) => a - b);
  return places.map((row) => columns.map((x) => row[x]));
}
