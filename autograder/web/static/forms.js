// Sends forms without leaving the page, so that what was typed is still there if the server says no.
import { byId, element, explain, post } from "./page.js";
import { Shelf } from "./storage.js";

const PATIENCE_MS = 120_000; // comparing a large class takes a while
const texts = new Shelf("text"); // of forms marked data-kept, until they are stored

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  form.querySelector("[role=alert]")?.remove();
  try {
    const path = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const reply = await post(path, new URLSearchParams(new FormData(form, event.submitter)), PATIENCE_MS);
    texts.delete(form.dataset.kept);
    // The marking page takes this event, and redraws only what changed.
    if (form.dispatchEvent(new CustomEvent("sent", { bubbles: true, cancelable: true, detail: reply }))) await redraw();
  } catch (error) {
    form.append(element("p", { className: "error", role: "alert" }, explain(error)));
  } finally {
    form.ariaBusy = null;
  }
});

/** Bring the page up to date, keeping the marker's place in it. */
async function redraw() {
  const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const items = () => [...document.querySelectorAll("[data-entry]")];
  const place = items().findIndex((item) => item.contains(document.activeElement));
  const focused = document.activeElement.id;
  for (const id of ["sections", "main"]) byId(id).replaceChildren(...fresh.getElementById(id).childNodes);
  restoreTexts();
  (byId(focused) ?? items()[Math.min(place, items().length - 1)])?.focus({ preventScroll: place < 0 });
}

function restoreTexts() {
  for (const form of document.querySelectorAll("[data-kept]")) {
    const { text } = form.elements;
    text.value = texts.get(form.dataset.kept) ?? text.value;
    form.querySelector("[data-unsaved]").hidden = text.value === text.defaultValue;
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.kept) return;
  texts.set(target.form.dataset.kept, target.value);
  restoreTexts();
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) navigator.clipboard?.writeText(button.dataset.copy);
  if (button?.dataset.close !== undefined) button.closest("dialog").close();
});

byId("preferences").addEventListener("sent", (event) => {
  event.preventDefault();
  location.reload();
});

restoreTexts();
