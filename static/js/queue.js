// The queue: moving through its rows, selecting, and refreshing without losing the selection.
import { isShortcut } from "./page.js";

const results = document.getElementById("results");
const boxes = () => [...results.querySelectorAll("[name=check]")];

document.addEventListener("keydown", (event) => {
  if (!isShortcut(event)) return;
  const rows = [...results.querySelectorAll(".queue li:not(.empty)")];
  const index = rows.findIndex((row) => row.contains(document.activeElement));
  const step = { j: 1, k: -1 }[event.key];
  if (step) rows[Math.max(index + step, 0)]?.querySelector("a").focus();
  if (event.key === "x") rows[index]?.querySelector("[name=check]")?.click();
});

results.addEventListener("change", ({ target }) => {
  if (target.id === "select-all") for (const box of boxes()) box.checked = target.checked;
  showSelection();
  if (target.id === "select-all" && target.checked) results.querySelector("#approve-selected").focus();
});

function showSelection() {
  const all = results.querySelector("#select-all");
  if (!all) return;
  const count = boxes().filter((box) => box.checked).length;
  all.checked = count === boxes().length;
  results.querySelector("#approve-selected").textContent = `Approve ${count || ""} selected`;
}

let lastResponse, selected;
results.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.serverResponse === lastResponse) detail.shouldSwap = false;
  lastResponse = detail.serverResponse;
  selected = new Set(boxes().filter((box) => box.checked).map((box) => box.value));
});
results.addEventListener("htmx:afterSwap", () => {
  for (const box of boxes()) box.checked = selected.has(box.value);
  showSelection();
});
