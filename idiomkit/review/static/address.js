// The place is in the address: what is on show (doubt, text or idiom), the list, its filters and its query.

const SUBJECTS = ["doubt", "text", "idiom"];

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// The address with these changes. Naming a subject replaces the one before, and `from` keeps the last doubt.
export function addressWith(changes) {
  const kept = place();
  if (SUBJECTS.some((name) => name in changes)) {
    kept.from = "doubt" in changes ? "" : (kept.doubt ?? kept.from);
    for (const name of SUBJECTS) delete kept[name];
  }
  return `#${new URLSearchParams(Object.entries({ ...kept, ...changes }).filter(([, value]) => value))}`;
}

export const goTo = (changes) => history.pushState(null, "", addressWith(changes));
export const stayAt = (changes) => history.replaceState(null, "", addressWith(changes));
