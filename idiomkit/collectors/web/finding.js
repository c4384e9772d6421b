// Runs inside a translator's page, and finds its two boxes with no selector. Each comes as the selectors
// that single it out, the likeliest to outlast a redesign first.
({ box, words, notSource }) => {
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
  }
  const query = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const BEFORE = Symbol.for("idiomkit before typing");
  const MARKS = ["data-testid", "aria-label", "aria-labelledby", "id", "name", "role", "jsname", "contenteditable"];

  function marksOf(element) {
    const tag = CSS.escape(element.localName);
    const marks = MARKS.filter((name) => element.hasAttribute(name));
    return [
      ...marks.map((name) => `${tag}[${name}="${element.getAttribute(name).replace(/["\\]/g, "\\$&")}"]`),
      ...[...element.classList].map((name) => `${tag}.${CSS.escape(name)}`),
    ].filter((selector) => !/[\n\r\f]/.test(selector));
  }

  // Its own marks, then the way down to it from each marked ancestor, and last from the top.
  function selectorsOf(element) {
    const selectors = [];
    let below = "";
    for (let above = element; above; above = above.parentElement) {
      selectors.push(...marksOf(above).map((mark) => mark + below));
      const alike = [...above.parentNode.children].filter((other) => other.localName === above.localName);
      below = ` > ${CSS.escape(above.localName)}:nth-of-type(${alike.indexOf(above) + 1})${below}`;
    }
    selectors.push(below.slice(" > ".length));
    return selectors.filter((selector) => query(selector).filter(shown).every((found) => found === element));
  }

  function sourceBox() {
    const isLarge = (element) => element.getBoundingClientRect().width >= 100;
    const isTarget = (element) => notSource.some((selector) => element.closest(selector));
    const usable = (element) => shown(element) && isLarge(element) && element.matches(":read-write") && !isTarget(element);
    // A field of one line is likelier to be the site's search.
    return [...query("textarea, [contenteditable]"), ...query("input[type=text], input:not([type])")].find(usable);
  }

  function holdersOfWords() {
    const patterns = words.map((word) => new RegExp(`\\b${word}`, "i"));
    const hasWords = (text) => patterns.every((pattern) => pattern.test(text));
    const holders = query("*").filter(
      (element) => hasWords(element.value ?? element.textContent) && shown(element) && hasWords(element.value ?? element.innerText),
    );
    return holders.filter((element) => !holders.some((other) => other !== element && element.contains(other)));
  }

  // Of those that did not have the words before, the one in the largest type is no alternative or history.
  function resultBox() {
    const size = (element) => parseFloat(getComputedStyle(element).fontSize);
    const answering = holdersOfWords().filter((element) => !window[BEFORE]?.includes(element));
    return answering.sort((one, other) => size(other) - size(one))[0];
  }

  if (box === "source") window[BEFORE] = holdersOfWords();
  const found = box === "source" ? sourceBox() : resultBox();
  return found ? selectorsOf(found) : [];
}
