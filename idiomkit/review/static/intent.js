// One decision for one intent: a key or a click counts only once the person can have seen what it is about.

import { $ } from "./dom.js";
import { isBusy } from "./work.js";

const SEEN_AFTER = 200; // ms that a text must have been on show
const TYPING_GAP = 600; // keys closer than this to one that was no command are typing
const DOUBLE_CLICK = 1500; // a second click this soon, from a pointer that has not moved, is the first one's twin
const NOTICE = 4000; // ms for which the page says that it dropped a click

let deafUntil = 0;
let lastClick = null;
let noticeTimer = 0;

export const justShown = () => (deafUntil = Math.max(deafUntil, performance.now() + SEEN_AFTER));
export const typedText = () => (deafUntil = performance.now() + TYPING_GAP);
export const isListening = () => performance.now() >= deafUntil;

function isTwin(click) {
  if (click.detail > 1) return true;
  if (!click.detail || !lastClick) return false;
  const hasMoved = Math.hypot(click.clientX - lastClick.x, click.clientY - lastClick.y) >= 4;
  return !hasMoved && performance.now() - lastClick.time < DOUBLE_CLICK;
}

export function isMeant(click) {
  const meant = !isTwin(click) && isListening() && !isBusy();
  clearTimeout(noticeTimer);
  $("dropped").hidden = meant;
  if (meant) lastClick = { x: click.clientX, y: click.clientY, time: performance.now() };
  else noticeTimer = setTimeout(() => ($("dropped").hidden = true), NOTICE);
  return meant;
}

// A clicked button gives up the focus, or Space would press it again on the next text.
document.addEventListener("click", (click) => {
  if (click.detail) click.target.closest("button")?.blur();
});
