// Drawing an idiom's card, and lists of cards.
const PAGE = 25;
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

// Strings become text nodes, so nothing from the dataset is ever parsed as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}
const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const remark = (parts) => parts.some(Boolean) && element("small", {}, parts.filter(Boolean).join(" · "));
const languageOf = (idiom) => idiom.language.slice(0, 2);
const linkTo = (idiom) => element("a", { href: `#${new URLSearchParams({ idiom: idiom.id })}`, lang: languageOf(idiom) }, idiom.idiom);

function note(collection, record, field) {
  const value = record[field] ?? "";
  return value === "" ? "" : `${collection.notes[field]} ${value}`.trim();
}

function measured(record, field) {
  const value = record[field];
  return typeof value === "number" && `${field.replaceAll("_", " ")}: ${+value.toFixed(2)}`;
}

function withMark(text, marked) {
  const [start, end] = marked ?? [0, 0];
  const part = (from, to) => [...text].slice(from, to).join("");
  return [part(0, start), end > start && element("mark", {}, part(start, end)), part(end)];
}

// `view.marked` holds the records to pick out, and `view.field` the measure to give beside each.
function lines(collection, records, idiom, view, highlight) {
  const language = (field) => (collection.native.includes(field) ? { lang: languageOf(idiom) } : {});
  const groups = [...groupBy(records, collection.heading)].map(([heading, group]) => {
    // In a column, a source or date that all lines share is said once.
    const fields = Object.keys(collection.notes);
    const shared = fields.filter((field) => collection.in_columns && !collection.notes[field]
      && group.every((each) => each[field] === group[0][field]));
    const items = group.map((record) => {
      const picked = view.marked.has(record);
      return element("li", { className: picked && highlight ? "picked" : "" },
        collection.link ? linkTo(idiomOf(record[collection.link])) : element("span", language(collection.line), withMark(record[collection.line] || "(empty)", record._marked)),
        remark([picked && measured(record, view.field), ...fields.filter((field) => !shared.includes(field) && !(picked && field === view.field)).map((field) => note(collection, record, field))]));
    });
    return element("div", {},
      heading && element("h4", language(collection.heading), withMark(heading, group[0]._marked_heading)),
      element("ul", {}, items),
      remark(shared.map((field) => note(collection, group[0], field))));
  });
  return element("div", { className: collection.in_columns ? "sides" : "lines" }, groups);
}

// A panel that is drawn when it is first opened, since a list may have thousands.
function folded(collection, records, idiom, view) {
  const hits = records.filter((record) => view.marked.has(record));
  const count = counted(records.length, collection.noun) + (collection.complete ? "" : " in this page");
  const summary = element("summary", {}, `${collection.title}: ${count}${hits.length ? `, ${figure(hits.length)} matching` : ""}`);
  const panel = element("details", { open: view.unfolded.has(idiom.id) }, summary);
  const draw = () => panel.open && panel.children.length === 1 && panel.append(lines(collection, records, idiom, view, true));
  panel.addEventListener("toggle", draw);
  draw();
  return [panel, !panel.open && hits.length && lines(collection, hits.slice(0, 3), idiom, view, true)];
}

function facts(idiom) {
  const known = [
    idiom.language && LANGUAGES.of(languageOf(idiom)) + (idiom.sources ? "" : ", mined by a model"),
    idiom.reading && idiom.reading + (idiom.reading_generated ? " (generated)" : ""),
    idiom._spellings.length && `also written ${idiom._spellings.join(", ")}`,
    Number.isInteger(idiom.frequency) && `frequency ${figure(idiom.frequency)} in ${idiom.frequency_source}`,
    idiom.sources && `in ${idiom.sources}`,
  ];
  return element("p", { className: "note" }, known.filter(Boolean).join(" · "));
}

// The whole card or, in a list of some collections' records (`view.of`), those and the translations.
function card(id, view) {
  const idiom = idiomOf(id);
  const remarks = [];
  const names = view.of ? [...new Set([...view.of, "translations"])] : Object.keys(collections).filter((name) => collections[name].in_columns || collections[name].title);
  const panels = names.filter(Boolean).flatMap((name) => {
    const collection = collections[name];
    const always = !view.of || name === "translations";
    let records = about(name, id);
    if (!always) records = records.filter((record) => view.marked.has(record));
    if (!records.length) return [];
    if (collection.line) {
      const fold = always && collection.title !== "";
      return fold ? folded(collection, records, idiom, view) : lines(collection, records, idiom, view, always);
    }
    remarks.push(records.length > 1 && counted(records.length, collection.noun), measured(records[0], view.field),
      ...Object.keys(collection.notes).filter((field) => field !== view.field).map((field) => note(collection, records[0], field)));
    return [];
  });
  const offer = idiom.sources && element("p", { className: "screen offer" }, button("Suggest a correction", () => suggest(idiom)));
  return element("article", {}, element("h3", {}, linkTo(idiom), remark(remarks)), facts(idiom), panels, offer);
}

// `place` names the list, so that two lists' files differ, and `which` tells two buttons apart.
function download(name, place, records, which = "") {
  return button(`CSV of ${plural(collections[name].noun)} ${which}`.trim(), () => saveCsv(`${name} in ${place}`, csvRows(name, records())));
}

const copyButton = (hash) => button("Copy link", ({ target }) => copyLink(target, hash()));

// `onMore` is told how many cards are shown, whenever the reader asks for more.
function drawList(target, { ids, view, summary, downloads, shown, onMore, hash }) {
  const cards = element("div", {});
  const progress = element("span", {});
  const more = [button("Show more", () => extend(cards.children.length + PAGE, true)), button("Show all", () => extend(ids.length, true))];
  function extend(count, asked) {
    const next = ids.slice(cards.children.length, count).map((id) => card(id, view));
    next.forEach((each) => cards.append(each));
    more.forEach((each) => { each.hidden = count >= ids.length; });
    progress.textContent = count < ids.length ? `The first ${figure(count)} of ${counted(ids.length, "idiom")} are shown.` : "";
    if (asked) {
      next[0].querySelector("a").focus({ preventScroll: true });
      onMore(count);
    }
  }
  extend(+shown || PAGE, false);
  target.replaceChildren(
    element("div", { className: "bar" }, element("p", { role: "status" }, summary), element("span", { className: "screen" }, ids.length && downloads, copyButton(hash))),
    cards,
    element("p", { className: "bar note" }, progress, element("span", { className: "screen" }, more)));
}
