// What a proofreader can do on the open page. Each that changes the dataset is one decision.

import { stayAt } from "../address.js";
import { myLast, saveDecision, takeBack } from "../deciding.js";
import { $, tell } from "../dom.js";
import { typedForm } from "../fields.js";
import { post } from "../server.js";
import { counted } from "./book.js";
import { closeForm, editing, fillForm, focusForm, startDraft } from "./form.js";
import { drawSheet, page, refresh, rowNamed, selected, show } from "./sheet.js";
import { choose, chosenWords, wordsFromRun } from "./words.js";

const here = () => ({ source: page.source, page: page.key });

async function save(path, body) {
  const answer = await saveDecision(path, { ...here(), ...body });
  closeForm({ keep: false });
  return answer;
}

async function change(entry, action, more = {}) {
  await save("/api/page/entry", { entry: entry.id, shown: entry.form, action, ...more });
  stayAt({ entry: entry.id });
  await (page.check ? refresh() : show()); // a checked page counts in the error rate
}

export const join = () => change(selected, "join", { revision: page.revision });
export const reject = () => change(selected, "delete");

export function edit() {
  startDraft(page, { entry: selected });
  drawSheet();
  focusForm();
}

// Open a new entry, prefilled from some words or from those in a box.
export async function makeEntry(selection) {
  const { form, words } = await post("/api/page/prefill", { ...here(), ...selection });
  startDraft(page, { form, words, box: selection.box ?? null });
  drawSheet();
  focusForm();
  const losers = page.entries.filter((entry) => entry.words.some((number) => words.includes(number)));
  tell(losers.length ? `Saving takes these words from ${losers.map((entry) => entry.form.headword).join(" and ")}.` : "");
}

export function newEntry() {
  if (chosenWords().length) return makeEntry({ words: chosenWords() });
  const isLoose = Boolean(selected) && !selected.form;
  return makeEntry({ words: isLoose ? selected.words : [] });
}

export const split = () => makeEntry({ words: wordsFromRun() });

export async function saveForm(insist) {
  const { entry, words, box, form, shown } = editing();
  if (entry) return change(entry, "edit", { form, shown, words, insist });
  const known = new Set(page.entries.map(({ id }) => id));
  await save("/api/page/entries", { form: typedForm(), words, box, insist });
  await (page.check ? refresh() : show());
  stayAt({ entry: page.entries.find(({ id }) => !known.has(id))?.id });
  drawSheet();
}

export function discard() {
  closeForm({ keep: false });
  tell("");
  drawSheet();
}

async function marked(form, words, run, role) {
  const answer = await post("/api/page/mark", { ...here(), form, words, run, role });
  return answer.form;
}

// The entry that marked words go to: their own, or for loose words the one before them.
export const entryToMark = () => (selected?.form ? selected : rowNamed(selected?.after));

// In a form, marking only fills it. A loose headword starts a new entry.
export async function markAs(role) {
  const run = chosenWords();
  if (!editing() && !selected.form && role === "headword") await split();
  if (editing()) {
    fillForm(await marked(typedForm(), selected.words, run, role));
    return choose(null);
  }
  const entry = entryToMark();
  const form = await marked(entry.form, entry.words, run, role);
  try {
    await change(entry, "edit", { form, words: run });
  } catch (error) {
    if (!error.questionable) throw error;
    startDraft(page, { entry, form, words: run }); // where it can be mended, or insisted on
    drawSheet();
    throw error;
  }
}

export async function check() {
  const { said } = await save("/api/page/check", { revision: page.revision });
  if (page.doubts) tell(`Saved. ${said}. That settles the page's ${counted(page.doubts, "doubt")} as read; U takes it back.`);
  await refresh();
}

export async function uncheck() {
  await takeBack(page.check);
  await refresh();
}

export async function undoMyLast() {
  const { id, view, place } = myLast();
  await takeBack(id);
  if (view === location.pathname) history.replaceState(null, "", place);
  await refresh();
}

export async function takeUp() {
  const source = $("book").value;
  await saveDecision("/api/books", { source });
  stayAt({ book: source });
  await refresh();
}

export async function storeRereading() {
  $("rereading").close();
  await saveDecision("/api/rereading/store", { source: page.source });
  await refresh();
}
