// Searching, filtering and sorting each comparison's rows. Without a script, all are there in dictionary order.
// The address holds each comparison's choices, so a link, Back and reload all lead to the same rows.
const AT_FIRST = 200;
const COLUMNS = ["id", "idiom", "kind", "only", "gold", "before", "after", "label_before", "label_after", "gain"];
const USUAL = { query: "", view: "", order: "size" };
const ORDERS = {
  size: (row) => -Math.abs(row.gain),
  gain: (row) => -row.gain,
  loss: (row) => row.gain,
  place: (row) => row.place,
};
const place = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

function rowOf(element, number) {
  const cells = JSON.parse(element.dataset.row);
  const { gold, before, after, gain } = Object.fromEntries(COLUMNS.map((name, at) => [name, cells[at]]));
  const views = ["", ...element.dataset.views.split(" ")];
  return { element, place: number, cells, gain: gain ?? NaN, views, names: element.dataset.names, texts: [gold, ...before, ...after] };
}

function matchingRows(rows, typed) {
  if (!typed.trim()) return rows;
  const query = new Search(typed);
  const rankOf = (row) => Math.min(query.rankOfNames(row.names), ...row.texts.map((text) => query.rankOfText(text)));
  const matches = rows.map((row) => ({ row, rank: rankOf(row) })).filter(({ rank }) => rank < NO_MATCH);
  return withoutNeedlessStarts(matches).map(({ row }) => row);
}

function enliven(section) {
  const [form, body, more, status] = ["form", ".rows tbody", ".more", "[role=status]"].map((part) => section.querySelector(part));
  const { snapshot, signature } = section.dataset;
  const rows = [...body.rows].map(rowOf);
  const choices = Object.keys(USUAL).map((name) => ({ name, key: `${snapshot}/${name}`, control: form.elements[name] }));
  let found = rows;

  function show(most) {
    const { query, view, order } = form.elements;
    const rank = (row) => (Number.isNaN(ORDERS[order.value](row)) ? Number.MAX_VALUE : ORDERS[order.value](row));
    const inView = rows.filter((row) => row.views.includes(view.value));
    found = matchingRows(inView, query.value).sort((one, other) => rank(one) - rank(other));
    const shown = document.createDocumentFragment();
    body.replaceChildren();
    found.slice(0, most).forEach((row) => shown.append(row.element));
    body.append(shown);
    more.hidden = found.length <= most;
    const count = (number) => number.toLocaleString("en");
    status.textContent = `${count(found.length)} of ${count(rows.length)}${more.hidden ? "" : `; the first ${most} are shown`}.`;
  }

  function withChoices(address) {
    for (const { name, key, control } of choices) {
      if (control.value === USUAL[name]) address.delete(key);
      else address.set(key, control.value);
    }
    return address;
  }

  function followAddress() {
    for (const { name, key, control } of choices) {
      control.value = place().get(key) ?? USUAL[name];
      if (control.selectedIndex < 0) control.value = USUAL[name];
    }
    show(AT_FIRST);
  }

  form.addEventListener("input", () => {
    history.replaceState(null, "", `#${withChoices(place())}`);
    show(AT_FIRST);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.csv.onclick = () => saveCsv(`changes in ${snapshot}`, [[...COLUMNS, "signature"], ...found.map((row) => [...row.cells, signature])]);
  form.elements.link.onclick = ({ target }) => copyLink(target, withChoices(new URLSearchParams()));
  more.addEventListener("click", () => show(Infinity));
  addEventListener("beforeprint", () => show(Infinity));
  addEventListener("hashchange", followAddress);
  addEventListener("pageshow", followAddress);
  followAddress();
}

document.querySelectorAll(".comparison:has(.rows)").forEach(enliven);
