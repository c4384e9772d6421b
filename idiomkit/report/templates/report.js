"use strict";
const PAGE = 25;
const data = JSON.parse(document.getElementById("data").textContent);

function unpack([form, language, keys, atomic, texts, changes], place) {
  return {
    form, language, keys, atomic, changes,
    counts: data.counts[place] || {},
    usages: data.usages[place] || [],
    english: texts.map((text) => text[2] + "\n" + (text[3] || "")).join("\n").toLowerCase(),
    texts: texts.map(([group, source, text, raw, tokens, flags, distance, extraTokens, extraChars, goldDistance]) => (
      { group, source: source || group, machine: !source, text, raw, tokens, flags, distance, extraTokens, extraChars, goldDistance }
    )),
  };
}
const rows = data.rows.map(unpack);
const dictionaries = new Set(rows.flatMap((row) => row.texts.filter((t) => !t.machine).map((t) => t.source)));

// Strings become text nodes, so nothing from the dataset is ever parsed as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child));
  return made;
}
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A match is a row, with the translations to mark (each with a remark) and perhaps a remark of its own.
function card({ row, marks = new Map(), remark, lines = [] }) {
  const item = (text) => element("li", {},
    marks.has(text) ? element("mark", {}, text.text || "(empty)") : text.text || "(empty)",
    marks.get(text) && element("small", {}, marks.get(text)),
    text.raw && element("small", {}, `as read: ${text.raw}`),
    !text.machine && dictionaries.size > 1 && element("small", {}, text.source));
  const sides = Object.entries(data.groups).map(([group, title]) => {
    const texts = row.texts.filter((text) => text.group === group);
    return element("div", {}, element("h4", {}, title), texts.length ? element("ul", {}, ...texts.map(item)) : "—");
  });
  const sentences = Object.values(row.counts).reduce((sum, count) => sum + count, 0);
  remark ||= sentences && `in ${counted(sentences, "corpus sentence")}`;
  return element("article", {},
    element("h3", {}, element("span", { lang: row.language }, row.form), remark && element("small", {}, remark)),
    element("div", { className: "sides" }, ...sides),
    ...lines.map((line) => element("blockquote", {}, line)),
    ...row.usages.map(([before, idiom, after, translation]) => element("blockquote", {},
      element("span", { lang: row.language }, before, element("mark", {}, idiom), after),
      translation && element("small", {}, translation))));
}

function list(target, matches) {
  const status = element("p", { className: "note", role: "status" });
  const cards = element("div", {});
  const more = element("button", { type: "button", className: "more", onclick: () => extend(true) }, "Show more");
  const marked = matches.reduce((sum, match) => sum + (match.marks?.size || 0), 0);
  function extend(focus) {
    const next = matches.slice(cards.children.length, cards.children.length + PAGE).map(card);
    cards.append(...next);
    more.hidden = cards.children.length >= matches.length;
    status.textContent = counted(matches.length, "idiom") + (marked ? `, ${counted(marked, "translation")} marked` : "")
      + (more.hidden ? "." : `; the first ${cards.children.length} are shown.`);
    if (focus) Object.assign(next[0], { tabIndex: -1 }).focus();
  }
  extend(false);
  target.replaceChildren(status, cards, more);
}

const inSubset = (text, subset) => (
  subset === "dictionary" ? !text.machine : subset === "machine" ? text.machine : text.group === subset
);
// `remarkOn` gives a remark, or true, for each translation to mark.
function marking(remarkOn) {
  return rows.map((row) => {
    const remarks = row.texts.map((text) => [text, remarkOn(text, row)]).filter(([, remark]) => remark);
    return { row, marks: new Map(remarks.map(([text, remark]) => [text, remark === true ? "" : remark])) };
  }).filter((match) => match.marks.size);
}
const MEASURES = {
  total: () => true,
  tokens: (t) => counted(t.tokens, "token"),
  chars: (t) => counted([...t.text].length, "character"),
  longer_tokens_pct: (t) => t.extraTokens > 0 && `${counted(t.extraTokens, "token")} longer`,
  shorter_tokens_pct: (t) => t.extraTokens < 0 && `${counted(-t.extraTokens, "token")} shorter`,
  longer_chars_pct: (t) => t.extraChars > 0 && `${counted(t.extraChars, "character")} longer`,
  shorter_chars_pct: (t) => t.extraChars < 0 && `${counted(-t.extraChars, "character")} shorter`,
  nnp_pct: (t) => (t.flags & 1) > 0,
  cc_pct: (t) => (t.flags & 2) > 0,
  pinyin_name_pct: (t) => (t.flags & 4) > 0,
  single_edit_pct: (t) => (t.flags & 8) > 0,
  edit_distance: (t) => t.distance !== null && `${t.distance} from the others on average`,
  gold_distance: (t) => t.goldDistance !== null && `${t.goldDistance} from gold`,
};
const length = (row) => [...row.form].length;
const QUERIES = {
  measure: (subset, key) => marking((text) => inSubset(text, subset) && MEASURES[key](text)),
  alternatives: (subset, count) => marking((text) => inSubset(text, subset)).filter((match) => match.marks.size === +count + 1),
  overlap: (one, other) => marking((text, row) => text.source === one && text.text !== "" && row.texts.some(
    (twin) => (twin.source === other || twin.group === other) && twin.text.toLowerCase() === text.text.toLowerCase())),
  cleaning: (rule) => rows.map((row) => ({
    row,
    lines: row.changes.filter((change) => change[0] === rule).map(([, before, after]) => `${before} → ${after.join(" | ") || "(dropped)"}`),
  })).filter((match) => match.lines.length),
  corpus: (name) => rows.filter((row) => Object.hasOwn(row.counts, name)).sort((a, b) => b.counts[name] - a.counts[name])
    .map((row) => ({ row, remark: `in ${counted(row.counts[name], "sentence")}` })),
  idioms: (kind) => ({
    all: () => rows,
    distinct: () => [...new Map(rows.map((row) => [row.language + row.form, row])).values()],
    length: () => [...rows].sort((a, b) => length(b) - length(a)),
    four: () => rows.filter((row) => length(row) === 4),
    atomic: () => rows.filter((row) => row.atomic),
  })[kind]().map((row) => ({ row, remark: counted(length(row), "character") })),
};

const dialog = document.getElementById("behind");
document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.query) return;
  const [kind, ...details] = JSON.parse(target.dataset.query);
  document.getElementById("behind-title").textContent = target.dataset.title;
  list(document.getElementById("behind-rows"), QUERIES[kind](...details));
  dialog.showModal();
  dialog.scrollTop = 0;
});

const box = document.getElementById("search");
function search() {
  const words = box.value.trim().toLowerCase();
  const folded = words.normalize("NFKC").replace(/[^\p{L}\p{N}]/gu, "");
  const pinyin = /^[\p{Script=Latin}\d]+$/u.test(folded) && folded.normalize("NFD").replaceAll("v", "u").replace(/[^a-z]/g, "");
  const named = (row) => folded && (row.keys.includes(folded) || (pinyin && row.keys.includes(pinyin)));
  const english = rows.filter((row) => row.english.includes(words)).map((row) => ({
    row,
    marks: new Map(words ? row.texts.filter((t) => t.text.toLowerCase().includes(words)).map((t) => [t, ""]) : []),
  }));
  const others = rows.filter((row) => named(row) && !row.english.includes(words)).map((row) => ({ row }));
  list(document.getElementById("results"), [...english, ...others]);
}
box.addEventListener("input", search);
search();
