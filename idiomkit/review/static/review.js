// The dataset's text reaches the page only as text nodes, never as markup.

const $ = (id) => document.getElementById(id);
const LISTED = 200; // rows of the queue drawn around the current one
const PROMPTS = {
  edit: "Correct the text",
  split: "Put the cursor where the second translation starts",
  add: "Translations to add, with semicolons between them",
};

let queue = [];
let current = null; // the doubt on show; null when none is open
let typingFor = null; // the action that the editor is open for
let work = Promise.resolve();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function tell(text, isError = false) {
  $("message").textContent = text;
  $("message").classList.toggle("error", isError);
}

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body ? post : {}).catch(() => {
    throw new Error("No answer, and nothing was saved. Run `idiomkit review` again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// One thing at a time, in the order asked.
function later(task) {
  work = work.then(task).catch((error) => tell(error.message, true));
}

const position = () => queue.findIndex((doubt) => doubt.id === current?.id);

function drawQueue() {
  const open = queue.filter((doubt) => doubt.state === "open").length;
  $("count").textContent = `${open} of ${queue.length} open`;
  Object.assign($("progress"), { max: queue.length || 1, value: queue.length - open });
  const first = Math.max(0, position() - LISTED / 2);
  const rows = queue.slice(first, first + LISTED).map((doubt) => {
    const look = { className: doubt.state, tabIndex: -1, onclick: () => later(() => show(doubt.id)) };
    if (doubt.id === current?.id) look.ariaCurrent = "true";
    return element("li", {}, element("button", look, doubt.idiom, element("span", {}, doubt.text)));
  });
  $("queue").replaceChildren(...rows);
  $("queue").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function marked(stretches) {
  return stretches.map(([text, differs]) => (differs ? element("mark", {}, text) : text));
}

function listed(title, texts, doubted) {
  const rows = texts.map((text, place) => element("li", place === doubted ? { ariaCurrent: "true" } : {}, text));
  return element("section", {}, element("h3", {}, title), element("ol", {}, ...rows));
}

function outcome({ found, text }) {
  if (JSON.stringify(found) === JSON.stringify(text)) return "kept as read";
  return text.length ? text.map((part) => `“${part}”`).join(" and ") : "rejected";
}

function noteOn(doubt) {
  if (doubt.decision) return `Decided: ${outcome(doubt.decision)}.`;
  if (doubt.state === "gone") return "Another decision has changed this text.";
  if (doubt.field === "other") return "This is no headword or translation, so it can only be dismissed.";
  if (doubt.entries.length > 1) return `A decision here applies to all ${doubt.entries.length} entries below.`;
  return doubt.evidence && !doubt.has_picture ? "This copy of the dataset has no picture of it." : "";
}

function drawDoubt(doubt) {
  $("idiom").textContent = doubt.idiom || "No idiom";
  $("idiom").lang = doubt.language;
  const kind = doubt.field === "other" ? "" : doubt.field;
  $("where").textContent = [kind, doubt.source, doubt.place, `score ${doubt.score.toFixed(2)}`]
    .filter(Boolean)
    .join(" · ");
  $("reason").textContent = doubt.reason;
  $("found").replaceChildren(...marked(doubt.found));
  $("suggestion").hidden = !doubt.suggested;
  $("accepts").hidden = !doubt.suggested || doubt.field === "other";
  $("suggested").replaceChildren(...marked(doubt.suggested ?? []));
  $("note").textContent = noteOn(doubt);
  $("evidence").hidden = !doubt.has_picture;
  $("picture").removeAttribute("src"); // or the last doubt's picture stays until this one loads
  if (doubt.has_picture) $("picture").src = $("full-size").href = `/evidence/${doubt.evidence}`;
  $("context").replaceChildren(
    ...doubt.entries.map((texts, number) => listed(doubt.source, texts, number ? null : doubt.position)),
    ...doubt.elsewhere.map(([source, texts]) => listed(source, texts, null)),
  );
}

async function show(id) {
  current = id ? await ask(`/api/doubts/${id}`) : null;
  closeEditor();
  $("doubt").hidden = !current;
  $("done").hidden = Boolean(current);
  if (current) drawDoubt(current);
  for (const button of $("actions").children) {
    const { action } = button.dataset;
    button.disabled = action !== "undo" && !current?.actions.includes(action);
    if (action === "add") button.hidden = button.disabled;
  }
  drawQueue();
}

function nextOpen() {
  const after = position() + 1;
  return [...queue.slice(after), ...queue.slice(0, after)].find((doubt) => doubt.state === "open")?.id;
}

async function post(path, body) {
  const { id, states } = await ask(path, body);
  for (const doubt of queue) doubt.state = states[doubt.id] ?? doubt.state;
  return id;
}

async function decide(action, texts = []) {
  const id = await post(`/api/doubts/${current.id}`, { action, texts });
  const { idiom, decision } = await ask(`/api/doubts/${id}`);
  await show(nextOpen());
  tell(`Saved ${idiom}: ${outcome(decision)}.`);
}

async function undo() {
  await show(await post("/api/undo", current?.decision ? { id: current.id } : {}));
  tell("Undone.");
}

function openEditor(action) {
  typingFor = action;
  $("editor").hidden = false;
  $("prompt").textContent = PROMPTS[action];
  $("typed").value = action === "add" ? "" : current.text;
  $("typed").focus();
  // The cursor starts at the first difference.
  const [text, differs] = current.found[0] ?? ["", false];
  const cursor = differs ? 0 : text.length;
  $("typed").setSelectionRange(cursor, cursor);
}

function closeEditor() {
  typingFor = null;
  $("typed").blur();
  $("editor").hidden = true;
}

function saveTyped() {
  const { value, selectionStart } = $("typed");
  const action = typingFor;
  const texts = {
    edit: [value],
    split: [value.slice(0, selectionStart), value.slice(selectionStart)],
    add: value.split(/[;\n]/),
  }[action];
  onThisDoubt(() => decide(action, texts));
}

// A key meant for one doubt must never decide the next, which the person has not seen yet.
function onThisDoubt(task) {
  const meant = current;
  later(() => (current === meant ? task() : undefined));
}

function act(action) {
  if (action === "undo") later(undo);
  else if (action in PROMPTS) openEditor(action);
  else onThisDoubt(() => decide(action));
}

function move(step) {
  later(() => {
    const target = current ? queue[position() + step] : queue.at(step < 0 ? -1 : 0);
    return target && show(target.id);
  });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.toLowerCase();
  const button = [...$("actions").children].find((each) => each.dataset.key === key && !each.disabled);
  if (typingFor) {
    if (key === "escape") closeEditor();
    else if (key === "enter" && event.target === $("typed")) saveTyped();
    else return;
  } else if (key === "arrowleft" || key === "arrowright") move(key === "arrowleft" ? -1 : 1);
  else if (button && !event.repeat) act(button.dataset.action);
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
for (const button of $("actions").children) button.onclick = () => act(button.dataset.action);
$("cancel").onclick = closeEditor;
$("editor").onsubmit = (event) => {
  event.preventDefault();
  saveTyped();
};

later(async () => {
  const { title, doubts } = await ask("/api/doubts");
  queue = doubts;
  document.title = $("title").textContent = `Review: ${title}`;
  await show(nextOpen());
});
