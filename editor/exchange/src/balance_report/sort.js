// A click on a heading sorts its table, and a second reverses that. Cells with nothing in them stay last.
const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keys = [...body.rows].map(row => {
    const cell = row.cells[heading.cellIndex];
    const kind = "value" in cell.dataset ? 0 : cell.textContent ? 1 : 2;
    return { row, kind, number: Number(cell.dataset.value ?? 0), text: cell.textContent };
  });
  keys.sort((a, b) => a.kind - b.kind || sign * (a.number - b.number || collator.compare(a.text, b.text)));
  for (const { row } of keys) body.append(row);
}

document.addEventListener("click", event => {
  const heading = event.target.closest("thead button")?.parentElement;
  if (heading) sortBy(heading);
  const link = event.target.closest("a");
  const target = link && document.getElementById(link.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
});
