// The side list: the scanned sources, and the pages of one with their states and doubts.

import { $, element } from "../dom.js";
import { ask } from "../server.js";

export const sources = { books: [], refused: [] };
export let listing = null;

export const addressOf = (book, page) => `#${new URLSearchParams({ book, page })}`;
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export async function loadSources() {
  Object.assign(sources, await ask("/api/books"));
  const books = sources.books.map((name) => element("option", { value: name }, name));
  const refused = sources.refused.map((name) => element("option", { value: name }, `${name} (refused)`));
  $("book").replaceChildren(...books, ...refused);
}

function pageRow(source, { key, place, state, doubts }) {
  const link = element(
    "a",
    { href: addressOf(source, key), title: place, tabIndex: -1 },
    element("span", { className: "name" }, element("bdi", {}, place)),
    element("small", {}, doubts ? counted(doubts, "doubt") : ""),
    element("span", { className: `state ${state}` }, state),
  );
  link.dataset.page = key;
  return element("li", {}, link);
}

export async function loadListing(source) {
  listing = source ? await ask("/api/pages", { source }) : null;
  $("rate").textContent = listing?.progress ?? "";
  $("pages").replaceChildren(...(listing?.pages ?? []).map((page) => pageRow(source, page)));
}

// Mark the page that is open, whose doubts may have been decided since the list was made.
export function markPage(page) {
  $("pages").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = $("pages").querySelector(`[data-page="${CSS.escape(page.key)}"]`);
  if (!link) return;
  const row = pageRow(page.source, page);
  row.firstChild.ariaCurrent = "true";
  link.parentElement.replaceWith(row);
  row.scrollIntoView({ block: "nearest" });
}
