// The crop or screenshot, with the doubtful words marked.

import { $, element } from "./dom.js";

function zoomTo(on, [x, y]) {
  $("zoom").ariaPressed = String(on);
  $("frame").classList.toggle("zoomed", on);
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = $("frame");
  $("frame").scrollTo(x * scrollWidth - clientWidth / 2, y * scrollHeight - clientHeight / 2);
}

let focus = [0, 0];
export const toggleZoom = (at = focus) => zoomTo($("zoom").ariaPressed !== "true", at);

function boxMark([left, top, right, bottom]) {
  const mark = element("span", { className: "box" });
  mark.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return mark;
}

// The crop of a doubt in a list.
export function smallPicture(item) {
  const image = element("img", { src: `/evidence/${item.evidence}`, alt: "Where the text was read", loading: "lazy" });
  return element("div", { className: "crop" }, image, ...item.boxes.map(boxMark));
}

export function drawPicture(item) {
  $("evidence").hidden = !item.has_picture;
  $("picture").removeAttribute("src"); // or the last picture stays until this one loads
  if (item.has_picture) $("picture").src = $("full-size").href = `/evidence/${item.evidence}`;
  const boxes = item.boxes ?? [];
  $("canvas").replaceChildren($("picture"), ...boxes.map(boxMark));
  focus = boxes.length ? [(boxes[0][0] + boxes[0][2]) / 2, (boxes[0][1] + boxes[0][3]) / 2] : [0, 0];
  zoomTo(false, focus);
}

$("zoom").onclick = () => toggleZoom();
$("canvas").onclick = ({ clientX, clientY }) => {
  const { left, top, width, height } = $("canvas").getBoundingClientRect();
  toggleZoom([(clientX - left) / width, (clientY - top) / height]);
};
