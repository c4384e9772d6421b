// Runs inside the translator's page: looks at it, clears consent forms and pop-ups, and reports.
// With `forScreenshot`, it also hides icons and whatever lies over the result.
({ selectors, phrases, notSource, forScreenshot }) => {
  const STATE = Symbol.for("idiomkit");
  const matched = {};
  const invalid = [];
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
  }

  const tidy = (text) => text.replace(/[\u200b-\u200d\u2060\ufeff\u00ad]/g, "").replace(/\s+/g, " ").trim().toWellFormed();
  const bare = (text) => tidy(text).toLowerCase().replace(/[:.…\s]+$/, "");
  const isOneOf = (text, list) => list.some((phrase) => bare(phrase) === bare(text));
  const parentOf = (node) => node.parentElement ?? node.parentNode?.host ?? null;
  const holds = (outer, node) => !!node && (outer === node || holds(outer, parentOf(node)));
  const rect = (element) => element.getBoundingClientRect();
  const styleOf = (element) => getComputedStyle(element);
  const visible = (element) =>
    styleOf(element).display === "contents" ||
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  // Text for screen readers alone is squeezed into a pixel, or put beside the page.
  const offScreen = (element) => {
    const { width, height, right } = rect(element);
    return right < 0 || (Math.min(width, height) <= 1 && styleOf(element).overflow !== "visible");
  };

  function query(selector, within = roots) {
    if (selector.startsWith("text=")) {
      const named = (button) => isOneOf(button.innerText || button.value || "", [selector.slice(5)]);
      return query("button, [role=button], input[type=submit], a", within).filter(named);
    }
    try {
      return within.flatMap((root) => [...root.querySelectorAll(selector)]);
    } catch {
      invalid.push(selector);
      return [];
    }
  }

  const ignored = selectors.ignore.flatMap((selector) => query(selector));

  // The outermost visible matches of the first selector that has any.
  function find(role, within = roots, allowed = () => true) {
    for (const selector of selectors[role]) {
      const found = query(selector, within).filter(
        (element) => visible(element) && allowed(element) && !ignored.some((other) => holds(other, element)),
      );
      if (!found.length) continue;
      matched[role] = selector;
      return found.filter((element) => !found.some((other) => other !== element && holds(other, element)));
    }
    return [];
  }

  // The visible text under an element, as one item for each box that holds some.
  function linesOf(top, skip = "script, style, svg") {
    const lines = [];
    (function walk(node, box) {
      if (node.nodeType === Node.TEXT_NODE) {
        if (lines.at(-1)?.box !== box) lines.push({ box, text: "" });
        lines.at(-1).text += node.data;
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        if (node.localName === "br") return walk(new Text(" "), box);
        if (!visible(node) || offScreen(node) || ignored.includes(node)) return;
        if (node !== top && node.matches(skip)) return;
        const inner = ["inline", "contents"].includes(styleOf(node).display) ? box : node;
        const assigned = node.assignedNodes?.() ?? [];
        for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) walk(child, inner);
      }
    })(top, top);
    return lines.map(({ box, text }) => ({ box, text: tidy(text) })).filter(({ text }) => text);
  }
  const CONTROLS = "script, style, svg, button, [role=button]";
  const textOf = (element, skip = CONTROLS) => linesOf(element, skip).map(({ text }) => text).join(" ");

  function languageOf(element) {
    const marked = [element.querySelector("[lang]"), element, element.closest("d-textarea")];
    const languages = marked.map((candidate) => candidate?.lang).filter(Boolean);
    return languages.find((language) => !/^en/i.test(language)) ?? languages[0] ?? "";
  }

  // Blocks come first: a ban may be a dialog with a Close button.
  const blocked = find("block").length > 0;
  const pageText = tidy((document.body?.innerText ?? "").slice(0, 20000));
  const dismissed = [];
  for (const role of blocked ? [] : ["decline", "popup"]) {
    // A list item may be an alternative that happens to read like a button.
    const [button] = find(role, roots, (button) => role === "decline" || !button.closest("li"));
    if (!button || Date.now() - button[STATE] < 1500) continue;
    const form = button.closest("form, [role=dialog], [data-testid*=cookieBanner]");
    const optional = "input[type=checkbox]:checked:enabled, [role=switch][aria-checked=true]:not(:disabled)";
    if (role === "decline") form?.querySelectorAll(optional).forEach((choice) => choice.click());
    button.click();
    if (visible(button)) button[STATE] = Date.now(); // it needs time, or does nothing
    dismissed.push(matched[role]);
  }

  const ofTarget = notSource.flatMap((selector) => query(selector));
  const [source] = find("source", roots, (box) => !ofTarget.some((target) => holds(target, box)));
  const apart = (element) => !source || !(holds(element, source) || holds(source, element));
  const gendered = [...phrases.gender, ...phrases.notice].some((phrase) => pageText.includes(phrase));
  const results = find("result", roots, apart).slice(0, gendered ? undefined : 1);
  const [result] = results;

  // The panel is the target's whole column: the largest box that has the result and not the source.
  const [namedPanel] = find("panel", roots, apart);
  let panel = result ?? namedPanel;
  while (panel && source && parentOf(panel) && apart(parentOf(panel))) panel = parentOf(panel);
  const lines = panel ? linesOf(panel) : [];

  // Alternatives in unknown markup: the run of like boxes that follows their heading.
  const pageLines = phrases.heading.length && source ? linesOf(document.body) : [];
  const headingAt = pageLines.findIndex(
    ({ box, text }) => isOneOf(text, phrases.heading) && !results.some((own) => holds(own, box)),
  );
  function underHeading() {
    if (headingAt < 0) return [];
    const heading = pageLines[headingAt].box;
    const below = pageLines.slice(headingAt + 1).filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
    const kind = ({ box }) => [box.localName, parentOf(box).localName, styleOf(box).fontSize].join();
    const run = [];
    let above = heading;
    for (const line of below) {
      const near = rect(line.box).top - rect(above).bottom < 48 && rect(line.box).top > rect(heading).top;
      const aligned = Math.abs(rect(line.box).left - rect(run[0]?.box ?? heading).left) < (run.length ? 2 : 64);
      const button = line.box.closest("button, [role=button]");
      if (!aligned && run.length && button) continue; // such as "Copy", beside an alternative
      if (!near || !aligned || kind(line) !== kind(run[0] ?? line)) break;
      if (isOneOf(line.text, phrases.controls) && (button || !run.length)) break;
      run.push(line);
      above = line.box;
    }
    if (run.length) matched.alternatives = `(the text under "${pageLines[headingAt].text}")`;
    return run;
  }
  const listed = find("alternatives").map((box) => ({ box, text: textOf(box) || textOf(box, "svg") }));
  const alternatives = (listed.length ? listed : underHeading()).filter(({ text }) => text);

  // The screenshot starts at the result, and goes on down the panel where there may be alternatives.
  const wanted = [...results, ...alternatives.map(({ box }) => box)];
  if (headingAt >= 0) wanted.push(pageLines[headingAt].box);
  const labelled = lines.filter(({ text }) => phrases.gender.some((label) => text.includes(label)));
  if (result) wanted.push(...labelled.map(({ box }) => box));
  const boxes = wanted.map(rect);
  if (panel && (!result || phrases.heading.length || !rect(result).height)) {
    const { right, bottom } = rect(panel);
    const { left, top } = rect(result ?? namedPanel);
    boxes.push({ left, top, right, bottom });
    for (let next = panel.nextElementSibling; next && panel === result; next = next.nextElementSibling) {
      if (rect(next).top >= bottom - 1 && Math.abs(rect(next).left - left) < 32) boxes.push(rect(next));
    }
  }
  const edge = (side, pick) => pick(...boxes.map((box) => box[side]));
  const [left, top] = [edge("left", Math.min), edge("top", Math.min)];
  const [right, bottom] = [edge("right", Math.max), edge("bottom", Math.max)];

  let uncovered = 0;
  for (const element of forScreenshot && panel ? query("body *") : []) {
    const box = rect(element);
    if (box.right <= left || box.left >= right || box.bottom <= top || box.top >= bottom) continue;
    if (!visible(element) || [panel, ...wanted].some((own) => holds(element, own))) continue;
    const { position } = styleOf(element);
    const floats = position === "fixed" || (position === "absolute" && !holds(panel, element));
    const icon = element.matches("svg, img") && Math.max(box.width, box.height) <= 48;
    const clutter = icon || ignored.includes(element);
    if (!clutter && !floats && !element.matches("[role=dialog], dialog")) continue;
    element.close?.();
    element.style.setProperty("transition", "none", "important");
    element.style.setProperty("opacity", "0", "important");
    uncovered += clutter ? 0 : 1;
  }

  function read(element) {
    const whole = (typeof element.value === "string" && tidy(element.value)) || textOf(element);
    const sentences = find("sentences", [element]).map((sentence) => textOf(sentence));
    return { text: tidy(sentences.join(" ")) || whole, whole };
  }

  // They are of one sentence each, so only a result of one sentence has whole ones.
  const isOneSentence = results.length === 1 && find("sentences", results).length <= 1;
  const hidden = isOneSentence ? selectors.hidden_alternatives.flatMap((selector) => query(selector, results)) : [];

  const [model] = find("model");
  window[STATE] = { source, panel, model };
  return {
    blocked,
    dismissed,
    uncovered,
    source: source ? tidy(source.value ?? source.innerText) : null,
    source_language: source ? languageOf(source) : "",
    results: results.map(read),
    language: result ? languageOf(result) : "",
    alternatives: alternatives.map(({ text }) => text),
    hidden_alternatives: hidden.map((element) => tidy(element.textContent)).filter(Boolean),
    model: model ? textOf(model) : "",
    unfinished: find("unfinished").length > 0,
    lines: lines.map(({ text }) => text),
    loading: find("loading").length > 0,
    error: find("error", roots, (button) => !alternatives.some(({ box }) => holds(box, button))).length > 0,
    page_text: pageText,
    area: boxes.length ? [left + scrollX, top + scrollY, right + scrollX, bottom + scrollY] : null,
    matched,
    invalid,
  };
}
