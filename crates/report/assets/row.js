// Turns one protein into table rows. Text reaches the page only as text nodes and attributes.

/**
 * @typedef {{kind: "transit" | "thylakoid_transit" | "helix", start: number, end: number}} Signal
 * @typedef {object} Row
 * @property {number} number
 * @property {string} id
 * @property {string} [description]
 * @property {number} length
 * @property {"plastid" | "other" | "unscored"} call
 * @property {number} [p_plastid]
 * @property {string[]} [compartments]
 * @property {number} [p_compartment]
 * @property {string[]} [details]
 * @property {string[]} [flags]
 * @property {string} [sequence]
 * @property {Signal[]} [signals]
 */

const SIGNAL_NAMES = {
  transit: "transit peptide",
  thylakoid_transit: "thylakoid transit peptide",
  helix: "possible membrane helix",
};
const CALL_NAMES = { plastid: "plastid", other: "not plastid", unscored: "not scored" };
const BLOCK_RESIDUES = 10;
const SHOWN_RESIDUES = 50_000;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @param {number} count */
function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * Each place that the row names, as a class and as words.
 * @param {Row} row
 * @returns {[string, string][]}
 */
function places(row) {
  return (
    row.compartments?.map((name) => [name, name.replace("_", " ")]) ?? [
      [row.call, CALL_NAMES[row.call]],
    ]
  );
}

/** @param {Signal} signal */
function describe(signal) {
  return `${SIGNAL_NAMES[signal.kind]} ${signal.start}–${signal.end}`;
}

/** @param {number | undefined} p */
function probabilityCell(p) {
  if (p === undefined) return element("td", { class: "quiet" }, "–");
  return element(
    "td",
    {},
    p.toFixed(3),
    element("span", { class: "meter", style: `--filled: ${100 * p}%` }),
  );
}

/** @param {Row} row */
function track(row) {
  if (row.call !== "plastid") return "";
  const signals = row.signals ?? [];
  const percent = (/** @type {number} */ residues) => `${(100 * residues) / row.length}%`;
  const marks = signals.map((signal) => {
    const style = `left: ${percent(signal.start - 1)}; width: ${percent(signal.end - signal.start + 1)}`;
    return element("span", { class: signal.kind, title: describe(signal), style });
  });
  const summary = signals.map(describe).join(", ") || "no signals";
  return element("div", { class: "track", role: "img", "aria-label": summary }, ...marks.reverse());
}

/**
 * The sequence in numbered blocks, each letter coloured by its signal.
 * @param {string} letters
 * @param {Signal[]} signals
 */
function sequenceView(letters, signals) {
  const view = element("div", { class: "sequence" });
  for (
    let offset = 0;
    offset < Math.min(letters.length, SHOWN_RESIDUES);
    offset += BLOCK_RESIDUES
  ) {
    const block = [...letters.slice(offset, offset + BLOCK_RESIDUES)].map((letter, index) => {
      const position = offset + index + 1;
      const signal = signals.find(({ start, end }) => start <= position && position <= end);
      return signal ? element("span", { class: signal.kind }, letter) : letter;
    });
    view.append(element("div", { "data-start": String(offset + 1) }, ...block));
  }
  if (letters.length > SHOWN_RESIDUES) view.append("…");
  return view;
}

/** @param {Row} row */
function detailRow(row) {
  const signals = row.signals ?? [];
  const legend = signals.map((signal) => element("span", { class: signal.kind }, describe(signal)));
  const cell = element(
    "td",
    { colspan: "7" },
    element("p", {}, element("b", {}, row.id), ` ${row.description ?? ""}`),
    element("p", { class: "quiet" }, [...(row.details ?? []), ...(row.flags ?? [])].join(" · ")),
    element("p", { class: "legend" }, ...legend),
    sequenceView(row.sequence ?? "", signals),
  );
  return element("tr", { class: "detail" }, cell);
}

/** @param {Row} row */
// biome-ignore lint/correctness/noUnusedVariables: table.js follows in the same script element
function tableRow(row) {
  const open = element(
    "button",
    { type: "button", class: "open", "aria-expanded": "false" },
    row.id || "(no name)",
  );
  const labels = places(row).map(([name, words]) =>
    element("span", { class: `place ${name}` }, words),
  );
  const flags = (row.flags ?? []).map((flag) => element("span", { class: "flag" }, flag));
  const details = element("p", { class: "quiet" }, ...flags, (row.details ?? []).join(" · "));
  const line = element(
    "tr",
    {},
    element("td", { class: "number quiet" }, grouped(row.number)),
    element("td", { class: "name" }, open, element("p", { class: "quiet" }, row.description ?? "")),
    element("td", { class: "number" }, grouped(row.length)),
    probabilityCell(row.p_plastid),
    element("td", {}, ...labels, details),
    probabilityCell(row.p_compartment),
    element("td", {}, track(row)),
  );
  open.addEventListener("click", () => {
    const wasOpen = open.ariaExpanded === "true";
    open.ariaExpanded = String(!wasOpen);
    if (wasOpen) line.nextElementSibling?.remove();
    else line.after(detailRow(row));
  });
  return line;
}
