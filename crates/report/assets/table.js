// Search, sorting and paging. Only one page of rows is ever in the document, which keeps it quick.

const PAGE_ROWS = 50;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page has no #${id}`);
  return node;
}

const search = byId("search", HTMLInputElement);
const group = byId("group", HTMLSelectElement);
const previous = byId("previous", HTMLButtonElement);
const next = byId("next", HTMLButtonElement);
const widen = byId("widen", HTMLButtonElement);
const section = byId("proteins", HTMLElement);

/** @type {Row[][]} */
const listings = JSON.parse(byId("rows", HTMLScriptElement).text);
const proteins = listings.flat().map((row) => {
  const location = places(row)
    .map(([, words]) => words)
    .join(" ");
  const text = [row.id, row.description, location, row.compartments, row.details, row.flags].join(
    " ",
  );
  return { row, location, text: text.toLowerCase() };
});
/** @typedef {(typeof proteins)[number]} Protein */

const byName = new Intl.Collator("en", { numeric: true }).compare;
/** @type {Record<string, (a: Protein, b: Protein) => number>} */
const ORDERS = {
  number: (a, b) => a.row.number - b.row.number,
  id: (a, b) => byName(a.row.id, b.row.id),
  length: (a, b) => a.row.length - b.row.length,
  p_plastid: (a, b) => (a.row.p_plastid ?? -1) - (b.row.p_plastid ?? -1),
  location: (a, b) => byName(a.location, b.location),
  p_compartment: (a, b) => (a.row.p_compartment ?? -1) - (b.row.p_compartment ?? -1),
};

let matches = proteins;
let first = 0;

/**
 * @param {Row} row
 * @param {string} name
 */
function belongs(row, name) {
  if (name === "flagged") return row.flags !== undefined;
  return name === "all" || name === row.call || name === row.compartments?.[0];
}

/** @param {number} start */
function showFrom(start) {
  first = start;
  const shown = matches.slice(first, first + PAGE_ROWS);
  byId("body", HTMLElement).replaceChildren(...shown.map(({ row }) => tableRow(row)));
  const range = `${grouped(first + 1)}–${grouped(first + shown.length)} of ${grouped(matches.length)}`;
  byId("status", HTMLElement).textContent = shown.length > 0 ? range : "No protein matches.";
  previous.disabled = first === 0;
  next.disabled = first + PAGE_ROWS >= matches.length;
  widen.hidden = group.value === "all" || search.value === "";
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const name = group.value;
  matches = proteins.filter(
    ({ row, text }) => belongs(row, name) && words.every((word) => text.includes(word)),
  );
  showFrom(0);
}

/** @param {HTMLElement} button */
function sortBy(button) {
  const key = button.dataset.sort ?? "number";
  const heading = button.closest("th");
  // Probabilities are first wanted from the top.
  const descending = heading?.ariaSort ? heading.ariaSort === "ascending" : key.startsWith("p_");
  document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading?.setAttribute("aria-sort", descending ? "descending" : "ascending");
  proteins.sort((a, b) => (descending ? -1 : 1) * ORDERS[key](a, b) || ORDERS.number(a, b));
  filter();
}

/** @param {number} pages */
function turn(pages) {
  showFrom(first + pages * PAGE_ROWS);
  section.scrollIntoView();
}

for (const button of section.querySelectorAll("th button")) {
  if (button instanceof HTMLElement) button.addEventListener("click", () => sortBy(button));
}
for (const link of document.querySelectorAll("[data-group]")) {
  link.addEventListener("click", () => {
    group.value = link.getAttribute("data-group") ?? "all";
    search.value = "";
    filter();
    section.scrollIntoView();
  });
}
widen.addEventListener("click", () => {
  group.value = "all";
  filter();
});
search.addEventListener("input", filter);
group.addEventListener("change", filter);
previous.addEventListener("click", () => turn(-1));
next.addEventListener("click", () => turn(1));

proteins.sort(ORDERS.number);
filter();
