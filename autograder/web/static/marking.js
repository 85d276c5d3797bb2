// The marking page: shows one answer, keeps what is being typed, and commits it on Enter or on moving away.
import * as form from "./mark-form.js";
import * as outbox from "./outbox.js";
import { byId, explain, isTyping, newId, post, t } from "./page.js";

const PRESENCE_MS = 15_000;
const question = byId("mark").dataset.question;
const tab = newId();
const address = new URLSearchParams(location.search);
const committed = []; // this tab's actions, for undoing them
let answer = null; // as the server last described it
let stored = ""; // the fields as they were loaded or last committed
let problem = "";
let busy = false;
const early = []; // keys pressed while busy

const isDirty = () => Boolean(answer?.key) && JSON.stringify(form.read()) !== stored;
const unsent = () => outbox.entries().findLast((entry) => entry.question === question && entry.key === answer?.key);
const ask = (path, values) => post(path, { ...Object.fromEntries(address), question, tab, key: answer?.key, ...values });

function keepDraft({ isLeft = false } = {}) {
  const { key, members, follows } = answer;
  if (isDirty()) outbox.drafts.set(`${question}:${key}`, { question, key, members, follows, typed: form.read(), isLeft });
  else outbox.drafts.delete(`${question}:${key}`);
}

function drawState() {
  const entry = unsent();
  const [text, style] = problem ? [problem, "error"]
    : isDirty() ? [t("Not saved yet: press Enter."), "soft"]
    : entry ? (busy && !entry.problem ? [t("Saving…"), "soft"] : [t("Not saved: see the notice above."), "error"])
    : answer?.isAwaited ? [t("Saving…"), "soft"]
    : [answer?.saved ?? "", "good"];
  if (byId("state").textContent !== text) byId("state").textContent = text;
  byId("state").className = style;
}

/** Every fragment comes from the server's templates, where students' text is escaped or sanitised. */
function drawParts(parts) {
  const { items } = form.read();
  for (const [id, html] of Object.entries(parts)) {
    if (byId(id).drawn !== html) byId(id).innerHTML = byId(id).drawn = html;
  }
  if (parts.rubric !== undefined) form.tick(items);
}

function show(next) {
  const isCommenting = next.key === answer?.key && document.activeElement.matches("textarea");
  if (next.key !== answer?.key) byId("answer").scrollTop = 0;
  answer = next;
  drawParts(next.parts);
  byId("mark").hidden = !next.key;
  if (!next.key) return byId("answer").querySelector("a, button")?.focus();
  address.set("key", next.key);
  history.replaceState(null, "", `mark?${address}`);
  const entry = unsent();
  const draft = outbox.drafts.get(`${question}:${next.key}`);
  form.write(entry?.typed ?? next.typed);
  stored = JSON.stringify(form.read());
  answer.follows = draft?.follows ?? entry?.action;
  // With the marks that were on show when it was begun, so that one given since is still a conflict.
  const seen = new Map((draft ?? entry)?.members.map((each) => [each.key, each]));
  answer.members = next.members.map((each) => seen.get(each.key) ?? each);
  answer.isAwaited = Boolean(entry);
  if (draft) form.write(draft.typed);
  keepDraft();
  byId("mark").elements.points.placeholder = next.automatic;
  if (!isCommenting) form.focus(); // or the rest of a comment would be typed into the points
  if (draft) outbox.flush(); // so that it is no longer listed as left behind
}

/** One action at a time, so that fast typing can never put a mark on another student. */
async function act(action) {
  if (busy) return;
  busy = true;
  problem = "";
  try {
    await action();
  } catch (error) {
    problem = explain(error);
  }
  busy = false;
  drawState();
  if (problem || unsent()) early.length = 0;
  while (early.length && !busy) {
    const event = early.shift();
    if (!press(event) && event.key.length === 1) form.type(event.key);
  }
}

/** Whether it is safe to leave the answer. */
async function commit({ confirming = false } = {}) {
  if (isDirty() || (confirming && answer?.stale)) {
    const { mark, field, problem: fault } = form.parse();
    if (fault) {
      problem = fault;
      field.focus();
      field.select();
      return false;
    }
    const { key, members, follows } = answer;
    const typed = form.read();
    Object.assign(answer, { follows: newId(), stale: false, isAwaited: true, saved: "" });
    const sent = outbox.add({ action: answer.follows, follows, question, key, members, mark, typed });
    stored = JSON.stringify(typed);
    keepDraft();
    await sent;
  }
  // The notice, not its first button, which one more Enter would press.
  if (unsent()?.problem) byId("outbox").querySelector(".choice")?.focus();
  return !unsent();
}

async function load(values) {
  const waiting = outbox.entries();
  const next = await ask("api/answer", values);
  // A mark that was stored meanwhile may be missing from this reply.
  const left = new Set(outbox.entries().map((entry) => entry.action));
  if (waiting.some((entry) => entry.key === next.key && !left.has(entry.action))) return load({ key: next.key });
  show(next);
}

const move = (to, options) => act(async () => (await commit(options)) && load({ move: to }));

function undo() {
  act(async () => {
    if (!committed.length) return (problem = t("Nothing to undo here. Earlier changes are under History."));
    const { key, first, last } = committed.at(-1);
    await post("api/undo", { first, last });
    committed.pop();
    await load({ key });
  });
}

function revert() {
  form.write(JSON.parse(stored));
  keepDraft();
  act(load);
}

function openNotebook() {
  act(async () => {
    drawParts(await ask("api/notebook"));
    byId("notebook").showModal();
    byId("notebook").querySelector(".here")?.scrollIntoView({ block: "center" });
  });
}

function editItem(item = {}) {
  const { elements } = byId("item").querySelector("form");
  for (const [name, value] of Object.entries({ id: newId(), seen: 0, points: "", text: "", other: "", ...item })) {
    elements[name].value = value;
  }
  byId("item-removal").hidden = !item.id;
  byId("item").querySelector("[role=alert]")?.remove();
  byId("item").showModal();
}

/** Whether the key was a shortcut. */
function press(event) {
  const target = document.activeElement;
  const inText = isTyping({ target });
  const command = event.ctrlKey || event.metaKey;
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
  if (command && event.key.toLowerCase() === "z" && !inText && !isDirty()) undo();
  else if (!answer?.key) return false;
  else if (event.altKey && !command && digit) form.reuse(byId("comments").querySelector(`[data-digit="${digit}"]`)?.value);
  else if (event.key === "Enter" && (command || !target.matches("textarea, a, button, summary, select"))) {
    // An Enter that came early was pressed before the answer was seen, so it confirms no older mark.
    if (!event.repeat) move("unmarked", { confirming: !event.defaultPrevented });
  } else if (event.key === "Escape") inText ? form.focus() : revert();
  else if (inText || command || event.altKey) return false;
  else if (/^Arrow(Up|Down)$/.test(event.key) && !target.matches(".scrolls")) move(event.key === "ArrowUp" ? "previous" : "next");
  else if (/^Page(Up|Down)$/.test(event.key)) byId("answer").scrollBy(0, (event.key === "PageUp" ? -0.8 : 0.8) * byId("answer").clientHeight);
  else if (/^[+-]$/.test(event.key) && target.name !== "adjustment") return form.adjust(event.key);
  else if (/^[a-z]$/i.test(event.key)) {
    const letter = event.key.toUpperCase();
    form.toggle(letter);
    document.querySelector(`#main button[aria-keyshortcuts="${letter}"]`)?.click();
  } else if (/^\d$/.test(event.key) && target.readOnly) {
    problem = t("The rubric gives the points: type + or − to adjust them.");
    drawState();
  } else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (byId("notebook").open && event.key.toUpperCase() === "N") {
    event.preventDefault();
    byId("notebook").close();
  } else if (document.querySelector("dialog[open]")) {
    return;
  } else if (busy && (event.key === "Enter" || (event.key.length === 1 && !event.ctrlKey && !event.metaKey))) {
    event.preventDefault();
    if (answer && !event.repeat) early.push(event);
  } else if (press(event)) event.preventDefault();
});

byId("mark").addEventListener("input", () => {
  problem = "";
  keepDraft();
  drawState();
});

byId("mark").addEventListener("submit", (event) => {
  event.preventDefault();
  move("unmarked", { confirming: true });
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const { move: to, command, item, digit } = button?.dataset ?? {};
  if (to === "anywhere") address.set("anywhere", "yes");
  if (to) move(to === "anywhere" ? "unmarked" : to);
  if (item) editItem(JSON.parse(item));
  if (digit) {
    form.reuse(button.value);
    form.focus();
  }
  ({ undo, notebook: openNotebook, item: editItem })[command]?.();
});

// A rubric item, a split or a share has changed. What is being typed is kept, as a draft.
byId("main").addEventListener("sent", (event) => {
  event.preventDefault();
  byId("item").close();
  act(() => load({ move: answer?.key ? "" : "unmarked" }));
});

outbox.events.addEventListener("stored", ({ detail: { entry, reply } }) => {
  if (entry.question === question) committed.push({ ...reply, key: entry.key });
  if (entry.question === question && entry.key === answer?.key) answer.follows = entry.action;
});

// Once this answer's entry has left the outbox, from whichever tab, only the server knows what its mark is.
outbox.events.addEventListener("change", () => {
  if (answer?.isAwaited && !unsent() && !isDirty() && !busy && !document.querySelector("dialog[open]")) act(load);
  drawState();
});

// Tells the other markers that this answer is open, and brings their changes to the rubric.
setInterval(async () => {
  const key = answer?.key;
  const parts = key && (await ask("api/presence").catch(() => null));
  if (parts && key === answer.key && !busy) drawParts(parts);
}, PRESENCE_MS);

addEventListener("pagehide", () => {
  if (isDirty()) keepDraft({ isLeft: true });
  navigator.sendBeacon("api/leave", new URLSearchParams({ tab }));
});

act(() => load(address.has("key") ? { key: address.get("key") } : { move: "unmarked" }));
