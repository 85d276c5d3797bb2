// Marks that were committed but that the server has not yet confirmed. Each stays here, and on show on every
// page, until it is stored or its author gives it up. Sending one twice is harmless.
import { Refusal, byId, element, newId, post, t } from "./page.js";
import { Shelf } from "./storage.js";

const RETRY_MS = 2000;
const shelf = new Shelf("outbox");
/** What was typed for an answer but not committed, by question and key. */
export const drafts = new Shelf("draft");
let sending = Promise.resolve();
let isUnreachable = false;

/** Fires "change", and "stored" with an entry and the server's reply. */
export const events = new EventTarget();
export const entries = () => shelf.values().sort((one, other) => one.time - other.time);

export function add(entry) {
  shelf.set(entry.action, { ...entry, time: Date.now() });
  if (shelf.get(entry.follows)?.problem) shelf.delete(entry.follows);
  return flush();
}

export function flush() {
  sending = sending.then(sendAll).finally(draw);
  return sending;
}

async function sendAll() {
  isUnreachable = false;
  for (const entry of entries().filter((each) => !each.problem)) {
    try {
      const reply = await post("api/save", entry);
      shelf.delete(entry.action);
      events.dispatchEvent(new CustomEvent("stored", { detail: { entry, reply } }));
    } catch (error) {
      // A full disk or a proxy's error can pass. A conflict or a bad entry needs a person.
      if (!(error instanceof Refusal && [400, 404, 409, 413].includes(error.status))) {
        isUnreachable = error instanceof Refusal ? error.message : true;
        return;
      }
      shelf.set(entry.action, { ...entry, problem: error.message, current: error.content.members });
    }
  }
}

function giveUp(entry) {
  shelf.delete(entry.action);
  draw();
}

function insist(entry) {
  return add({ ...entry, action: newId(), follows: entry.action, members: entry.current, problem: undefined });
}

function draw() {
  const all = entries();
  const waiting = all.filter((entry) => !entry.problem).length;
  const notices = all.filter((entry) => entry.problem).map(drawProblem);
  notices.push(...drafts.values().filter((each) => each.isLeft).map(drawDraft));
  if (waiting && isUnreachable) {
    const kept = t("{count} mark is not saved yet. This browser keeps it, and tries again until the server answers.|{count} marks are not saved yet. This browser keeps them, and tries again until the server answers.", { count: waiting });
    notices.push(element("p", { className: "notice" }, kept, isUnreachable === true ? "" : ` ${isUnreachable}`));
  }
  // Redrawing the same words would take the focus away, and make a screen reader repeat them.
  if (notices.map((each) => each.textContent).join("") !== byId("outbox").textContent) {
    byId("outbox").replaceChildren(...notices);
  }
  events.dispatchEvent(new Event("change"));
}

function drawDraft(draft) {
  const discard = () => {
    drafts.delete(`${draft.question}:${draft.key}`);
    draw();
  };
  return notice(t("You left a mark without saving it."), draft, [[t("Discard mine"), discard]]);
}

function drawProblem(entry) {
  const choices = entry.current ? [[t("Keep theirs"), giveUp], [t("Use mine"), insist]] : [[t("Discard mine"), giveUp]];
  return notice(entry.problem, entry, choices);
}

function notice(text, entry, choices) {
  const href = `mark?${new URLSearchParams({ question: entry.question, key: entry.key })}`;
  const buttons = choices.map(([label, action]) => element("button", { onclick: () => action(entry) }, label));
  const words = element("span", {}, text, " ", element("a", { href }, t("Open this answer")));
  return element("p", { className: "notice choice", tabIndex: -1 }, words, ...buttons);
}

setInterval(flush, RETRY_MS);
addEventListener("online", flush);
addEventListener("beforeunload", (event) => {
  if (isUnreachable) event.preventDefault();
});
flush();
