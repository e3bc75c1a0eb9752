// Keeps the editor's unsaved text in the browser, and selects the line of a chosen finding.

const source = document.getElementById("content");
const revision = source.form.elements.revision;
const key = `draft:${document.body.dataset.user}:${source.dataset.briefing}`;
const stored = { text: source.value, revision: revision.value };
const isRefused = source.hasAttribute("data-unsaved");

function keepDraft() {
  if (source.value === stored.text && !isRefused) localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify({ text: source.value, revision: revision.value }));
}

function setText(draft) {
  source.value = draft.text;
  // The revision that the draft began from, so that the server notices a newer one.
  revision.value = draft.revision;
}

const refreshPreview = () => source.dispatchEvent(new Event("input"));

source.addEventListener("input", keepDraft);

const draft = JSON.parse(localStorage.getItem(key));
if (isRefused || !draft || draft.text === stored.text) keepDraft();
else {
  setText(draft);
  addEventListener("load", refreshPreview); // htmx is not listening yet.
  document.getElementById("restored").hidden = false;
  document.getElementById("overtaken").hidden = draft.revision === stored.revision;
}

document.getElementById("discard").addEventListener("click", () => {
  setText(stored);
  refreshPreview();
  document.getElementById("restored").hidden = true;
});

// The drawer stays open while one types, so the browser does not close it by itself.
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector("#given:popover-open")?.hidePopover();
});

document.getElementById("preview").addEventListener("click", ({ target }) => {
  const place = target.closest("[data-line]") ?? target.closest("[data-finding]")?.querySelector("[data-line]");
  if (place) selectLine(Number(place.dataset.line));
});

function selectLine(number) {
  const text = source.value;
  const lines = text.split("\n");
  const start = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
  // Wrapped lines differ in height, so a copy of the text above the line is measured.
  const above = Object.assign(source.cloneNode(), { id: "", value: text.slice(0, start) });
  Object.assign(above.style, { position: "absolute", height: "0", width: `${source.offsetWidth}px` });
  source.after(above);
  const top = above.scrollHeight;
  above.remove();
  source.focus();
  source.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  source.scrollTop = top - source.clientHeight / 2;
}
