// The printed page, with its entries and loose text outlined. A click selects, and a drag draws a box.

import { $ } from "../dom.js";

const ZOOMS = [1, 1.5, 2, 3, 4.5]; // times the width of its pane
const LEAST_DRAG = 6; // pixels on the screen; less is a click

let zoom = 0;
let size = [1, 1];
let dragStart = null;

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function outline(boxes, look) {
  const rectangles = boxes.map(([left, top, right, bottom]) => svg("rect", { x: left, y: top, width: right - left, height: bottom - top }));
  return svg("g", { class: look }, ...rectangles);
}

// Draw these boxes in place of the last that had this look.
export function overlay(look, boxes) {
  $("outlines").querySelector(`.overlay.${look}`)?.remove();
  $("outlines").append(outline(boxes, `overlay ${look}`));
}

export function drawPrint(page, rows) {
  $("print").hidden = $("tools").hidden = !page.picture;
  if (!page.picture) return;
  const address = `/evidence/${page.picture}`;
  if ($("scan").getAttribute("src") !== address) {
    $("scan").removeAttribute("src"); // or the last page stays until this one loads
    $("scan").src = address;
    $("print").scrollTo(0, 0);
  }
  size = page.size;
  $("scan").style.aspectRatio = size.join("/");
  $("outlines").setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  $("outlines").replaceChildren(...rows.map((row) => outline(row.boxes, row.look)));
}

export function showSelected(block = "nearest") {
  const selected = $("outlines").querySelector(".selected");
  if (selected?.childElementCount) selected.scrollIntoView({ block, inline: block });
}

export function zoomBy(step) {
  zoom = Math.min(Math.max(zoom + step, 0), ZOOMS.length - 1);
  $("paper").style.width = `${100 * ZOOMS[zoom]}%`;
  showSelected("center");
}

export const toggleZoom = () => zoomBy(zoom ? -zoom : 2);

// A finger scrolls the page unless this is on. A mouse always draws.
export function setDrawing(isOn) {
  $("paper").classList.toggle("drawing", isOn);
  document.querySelector('[data-action="draw"]').ariaPressed = String(isOn);
}

export const isDrawing = () => $("paper").classList.contains("drawing");

function pointOf(event) {
  const { left, top, width, height } = $("paper").getBoundingClientRect();
  return [Math.round(((event.clientX - left) / width) * size[0]), Math.round(((event.clientY - top) / height) * size[1])];
}

function boxTo(event) {
  const [[startX, startY], [endX, endY]] = [dragStart.point, pointOf(event)];
  return [Math.min(startX, endX), Math.min(startY, endY), Math.max(startX, endX), Math.max(startY, endY)];
}

const hasDragged = (event) => Math.hypot(event.clientX - dragStart.x, event.clientY - dragStart.y) > LEAST_DRAG;

export function listenToPrint({ onPoint, onBox }) {
  $("paper").onpointerdown = (event) => {
    if (event.button) return;
    dragStart = { point: pointOf(event), x: event.clientX, y: event.clientY };
    $("paper").setPointerCapture(event.pointerId);
  };
  $("paper").onpointermove = (event) => {
    if (dragStart && hasDragged(event)) overlay("drawn", [boxTo(event)]);
  };
  $("paper").onpointercancel = () => {
    dragStart = null;
    overlay("drawn", []);
  };
  $("paper").onpointerup = (event) => {
    if (!dragStart) return;
    overlay("drawn", []);
    if (hasDragged(event)) onBox(boxTo(event));
    else onPoint(dragStart.point);
    dragStart = null;
  };
}
