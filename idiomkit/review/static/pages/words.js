// The printed words of the selected row, and the run of them that a person has chosen.

import { $, element } from "../dom.js";

let numbers = []; // of the words on show, in reading order
let run = null; // the places among them at which the run was started and ended
let isDragging = false;
let onChange = () => {};

const gapBefore = (word, earlier) => (earlier && (word.spaced || word.line !== earlier.line) ? " " : "");

export function textOf(some, words) {
  return some.map((number, place) => gapBefore(words[number], words[some[place - 1]]) + words[number].text).join("");
}

export function chosenWords() {
  if (!run) return [];
  return numbers.slice(Math.min(...run), Math.max(...run) + 1);
}

// The words from the start of the run to the end of the row.
export const wordsFromRun = () => (run ? numbers.slice(Math.min(...run)) : []);

export function choose(places) {
  run = places;
  const chosen = new Set(chosenWords());
  for (const [place, word] of [...$("words").children].entries()) word.ariaSelected = String(chosen.has(numbers[place]));
  onChange();
}

// Move the run by a word, or with `extend` only its end.
export function stepWord(step, { extend }) {
  if (!numbers.length) return;
  if (!run) return choose([0, 0]);
  const end = Math.min(Math.max(run[1] + step, 0), numbers.length - 1);
  choose([extend ? run[0] : end, end]);
}

// `fields` names the field that each word went into, if any.
export function drawWords(some, fields, page) {
  numbers = some;
  const parts = [];
  for (const [place, number] of some.entries()) {
    const [word, earlier] = [page.words[number], page.words[some[place - 1]]];
    const span = element("span", {}, word.text);
    if (fields[place]) span.className = span.title = fields[place];
    parts.push(gapBefore(word, earlier), span);
  }
  $("words").lang = page.language;
  $("words").replaceChildren(...parts);
  $("words").hidden = $("marks").hidden = !some.length;
  choose(null);
}

const placeOf = (event) => [...$("words").children].indexOf(event.target);

// A run is dragged over, or its first word and then its last are clicked.
export function listenToWords(listener) {
  onChange = listener;
  $("words").onpointerdown = (event) => {
    const place = placeOf(event);
    if (place < 0) return choose(null);
    isDragging = true;
    document.activeElement.blur(); // so that the keys mark, and do not type
    const isOneWord = Boolean(run) && run[0] === run[1];
    if (isOneWord && run[0] === place) choose(null);
    else if (isOneWord || (run && event.shiftKey)) choose([run[0], place]);
    else choose([place, place]);
  };
  $("words").onpointerover = (event) => {
    if (isDragging && run && placeOf(event) >= 0) choose([run[0], placeOf(event)]);
  };
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => (isDragging = false));
}
