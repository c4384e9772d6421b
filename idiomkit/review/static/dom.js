// The dataset's text reaches the page only as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const marked = (stretches) => stretches.map(([text, differs]) => (differs ? element("mark", {}, text) : text));

export function tell(text, isError = false) {
  $("message").textContent = $("message").title = text;
  $("message").classList.toggle("error", isError);
}

// Make a text area as tall as its text.
export function fitHeight(area) {
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
}
