// The table of files. Only one page of it is ever in the document.
const PAGE_ROWS = 25;
const fileView = { scope: null, sortedBy: "Findings", isDescending: true, page: 0, column: undefined, order: [] };

const pathOf = (file) => files.texts[files.folder[file]] + files.name[file];
const writerOf = (file) => files.texts[files.writer[file]];
const schemaOf = (file) => files.texts[files.schema[file]];
const fileRanks = new Uint8Array(files.name.length);
for (const [file, some] of groupsByFile) fileRanks[file] = worstRank(some);

function badgesOf(file) {
  const levels = new Map([...(groupsByFile.get(file) ?? [])].reverse().map((group) => [group.kind, group.level]));
  return [...levels].reverse().map(([kind, level]) => element("span", { class: `badge ${level}` }, kind));
}

function fileFields() {
  const column = columns[fileView.column];
  const number = (title, values, format, subject) =>
    ({ title, subject, isNumber: true, key: (file) => values[file] === null ? null : Number(values[file]), cell: (file) => [values[file] === null ? "" : format(values[file])] });
  const pathCell = (file) => element("button", { class: "link mono", click: (event) => toggleDetail(event.currentTarget, file) },
    element("span", { class: "muted" }, files.texts[files.folder[file]]), files.name[file]);
  const metrics = [...METRICS].filter(([metric]) => metric !== "sum" && column?.byFile[metric])
    .map(([metric, { title }]) => number(title, column.byFile[metric], formatOf(column, metric), column.name));
  return [
    { title: "File", key: (file) => file, cell: (file) => [pathCell(file)] },
    { title: "Findings", startsHigh: true, key: (file) => fileRanks[file], cell: badgesOf },
    number("Rows", files.rows, whole),
    number("Size", files.bytes, byteText),
    ...metrics,
    { title: "Writer", key: writerOf, cell: (file) => [element("div", { class: "clipped muted", title: writerOf(file) }, writerOf(file).replace(" version ", " "))] },
  ];
}

function toggleDetail(button, file) {
  const row = button.closest("tr");
  const isOpen = button.getAttribute("aria-expanded") === "true";
  button.setAttribute("aria-expanded", !isOpen);
  if (isOpen) return row.nextElementSibling.remove();
  const messages = [...(groupsByFile.get(file) ?? [])].flatMap((group) => {
    const own = group.messages.filter(([each]) => each === file).map(([, text]) => text);
    return own.length > 0 ? own : [`${group.kind}: --findings FILE writes the message for this file.`];
  });
  const facts = [folder + pathOf(file), schemaOf(file) && `schema ${schemaOf(file)}`, writerOf(file)].filter(Boolean);
  row.after(element("tr", { class: "detail" }, element("td", { colspan: row.cells.length },
    ...messages.map((text) => element("div", {}, text)), element("div", { class: "mono muted" }, facts.join(" · ")))));
}

function orderFiles() {
  const words = byId("file-search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const leastRank = Number(byId("file-level").value);
  const hasWords = (file) => {
    const text = `${folder}${pathOf(file)} ${writerOf(file)} ${kindsOf(groupsByFile.get(file)).join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const order = [...files.name.keys()].filter((file) =>
    fileRanks[file] >= leastRank && (!fileView.scope || fileView.scope(file)) && (words.length === 0 || hasWords(file)));

  const field = fileFields().find(({ title }) => title === fileView.sortedBy);
  const keys = files.name.map((_, file) => field?.key(file) ?? null);
  const sign = fileView.isDescending ? -1 : 1;
  // Files with no value come last either way.
  fileView.order = order.sort((a, b) =>
    (keys[a] === null) - (keys[b] === null) || sign * (keys[a] < keys[b] ? -1 : Number(keys[a] > keys[b])));
  showPage(0);
}

function fileHeading({ title, subject, isNumber, startsHigh }) {
  const isSorted = fileView.sortedBy === title;
  const click = () => {
    fileView.isDescending = isSorted ? !fileView.isDescending : Boolean(isNumber || startsHigh);
    fileView.sortedBy = title;
    orderFiles();
    // The heading that had the focus has been replaced.
    document.querySelector("#files th[aria-sort] button").focus();
  };
  const sort = isSorted ? (fileView.isDescending ? "descending" : "ascending") : undefined;
  return element("th", { class: isNumber ? "number" : undefined, "aria-sort": sort },
    element("small", {}, subject ?? ""), element("button", { class: "link", click }, title));
}

function showPage(page) {
  fileView.page = page;
  const fields = fileFields();
  const first = page * PAGE_ROWS;
  const shown = fileView.order.slice(first, first + PAGE_ROWS);
  const rowOf = (file) => element("tr", {}, ...fields.map((field) =>
    element("td", { class: field.isNumber ? "number" : undefined }, ...field.cell(file))));
  document.querySelector("#files thead tr").replaceChildren(...fields.map(fileHeading));
  document.querySelector("#files tbody").replaceChildren(...shown.map(rowOf));
  byId("file-count").textContent = shown.length === 0
    ? "No file matches"
    : `${whole(first + 1)}–${whole(first + shown.length)} of ${whole(fileView.order.length)}`;
  byId("file-previous").disabled = page === 0;
  byId("file-next").disabled = first + PAGE_ROWS >= fileView.order.length;
}

// Narrows the table to the files for which `scope` holds; null for all of them.
function showFiles(label, scope) {
  fileView.scope = scope;
  byId("file-search").value = "";
  byId("file-level").value = "0";
  byId("file-scope").hidden = !scope;
  byId("file-scope").textContent = `✕ ${label}`;
  orderFiles();
  byId("files").scrollIntoView();
}
