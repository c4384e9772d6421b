// Editing every field of an entry. What is typed is kept for its page until it is saved or discarded.

import { $, element, fitHeight } from "../dom.js";

export const LABELS = {
  headword: "Headword",
  reading: "Reading",
  translation: "Translations",
  example: "Examples",
  literal: "Literal gloss",
  note: "Note",
  spelling: "Spellings",
  tag: "Tags",
  citation: "Citation",
  see_also: "See also",
  frequency: "Frequency",
};
const LISTS = ["translation", "spelling", "tag", "see_also"]; // typed one a line
const IN_CJK = ["headword", "spelling", "see_also"];

// The page's key and language, the form, the words or the box that it is made of, and for an edit the entry.
let draft = null;

export const editing = () => draft;
export const takesLines = (area) => LISTS.includes(area.name);
const storageKey = (page) => `entry draft ${page.source} ${page.key}`;
const areas = () => [...$("fields").querySelectorAll("textarea")];

function labelled(field, label, text) {
  const area = element("textarea", { name: field, value: text, rows: 1, spellcheck: false });
  if (IN_CJK.includes(field)) area.lang = draft.language;
  return element("label", { className: field === "translation" ? "wide" : "" }, label, area);
}

const exampleAreas = (sentence, translation) => [labelled("example", "Example", sentence), labelled("example", "Its translation", translation)];

function areasFor(field, texts) {
  if (LISTS.includes(field)) return [labelled(field, `${LABELS[field]}, one a line`, texts.join("\n"))];
  if (field !== "example") return [labelled(field, LABELS[field], texts.join(" "))];
  const pairs = [];
  for (let place = 0; place <= texts.length; place += 2) pairs.push(...exampleAreas(texts[place] ?? "", texts[place + 1] ?? ""));
  return pairs;
}

export function typedForm() {
  const form = Object.fromEntries(Object.keys(LABELS).map((field) => [field, []]));
  for (const area of areas()) {
    if (area.name === "example") form.example.push(area.value);
    else if (takesLines(area)) form[area.name] = area.value.split("\n").filter((line) => line.trim());
    else if (area.value.trim()) form[area.name] = [area.value];
  }
  while (form.example.length && form.example.slice(-2).join("") === "") form.example.splice(-2);
  return form;
}

export function hasTyped() {
  if (!draft?.entry) return Boolean(draft);
  const form = typedForm();
  return Object.keys(LABELS).some((field) => JSON.stringify(form[field]) !== JSON.stringify(draft.entry.form[field]));
}

function keepDraft() {
  draft.form = typedForm();
  if (hasTyped()) sessionStorage.setItem(draft.key, JSON.stringify(draft));
  else sessionStorage.removeItem(draft.key);
}

export function fillForm(form) {
  $("fields").replaceChildren(...Object.keys(LABELS).flatMap((field) => areasFor(field, form[field] ?? [])));
  areas().forEach(fitHeight);
  keepDraft();
}

export function startDraft(page, parts) {
  draft = { key: storageKey(page), language: page.language, words: [], box: null, entry: null, ...parts };
}

// Show the draft, once its row is there.
export function openForm() {
  $("editor").hidden = false;
  $("insist").hidden = true;
  fillForm(draft.form);
}

export const focusForm = () => areas()[0].focus();

export function resumeDraft(page) {
  draft = JSON.parse(sessionStorage.getItem(storageKey(page)));
}

export function closeForm({ keep }) {
  if (draft && !keep) sessionStorage.removeItem(draft.key);
  draft = null;
  document.activeElement.blur();
  $("editor").hidden = true;
}

$("fields").oninput = ({ target }) => {
  $("insist").hidden = true;
  fitHeight(target);
  const examples = areas().filter((area) => area.name === "example");
  if (examples.slice(-2).includes(target)) examples.at(-1).parentElement.after(...exampleAreas("", ""));
  keepDraft();
};
