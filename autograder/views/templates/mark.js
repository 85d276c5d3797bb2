// Students' text only ever reaches the page through textContent.
const token = new URLSearchParams(location.search).get("token");
const $ = (id) => document.getElementById(id);
let question, rows = [], at = 0, edited = false, timer;
// One action at a time, so that fast typing cannot put a mark on the next student.
let queue = Promise.resolve();
let unsaved = 0;

function inTurn(action) {
  queue = queue.then(action).catch((error) => tell(error.message, true));
  return queue;
}

async function ask(path, parameters, body) {
  const options = { headers: { "X-Token": token }, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, options).catch(() => {
    throw new Error("Not saved: `autograder mark` is no longer running.");
  });
  const content = await response.json();
  if (!response.ok) throw new Error(`Not saved: ${content.error}.`);
  return content;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function tell(text, failed = false) {
  Object.assign($("state"), { textContent: text, className: failed ? "failed" : "" });
}

const isWaiting = (row) => question.manual && ((row.points === null && row.automatic === null) || row.stale);

function drawRow(row) {
  const points = row.points ?? row.automatic;
  const shown = points === null ? "–" : `${+points.toFixed(2)}${row.stale ? " ⚠" : ""}`;
  row.button.replaceChildren(element("span", row.who), element("span", shown, "number soft"));
}

function drawSummary() {
  const waiting = rows.filter(isWaiting).length;
  $("progress").textContent = question.manual ? `${rows.length - waiting} of ${rows.length} marked` : `${rows.length} submissions`;
  const uses = new Map();
  for (const row of rows) for (const line of row.comment.split("\n")) if (line.trim()) uses.set(line, (uses.get(line) ?? 0) + 1);
  // A comment keeps its number for as long as it stays among the nine most used.
  const commonest = [...uses].sort((a, b) => b[1] - a[1]).slice(0, 9).map(([text]) => text);
  question.reusable = [...new Set([...(question.reusable ?? []).filter((text) => commonest.includes(text)), ...commonest])];
  $("reusable").replaceChildren(...question.reusable.map((text, index) =>
    Object.assign(element("button", `${index + 1}. ${text}`), { onclick: () => reuse(text) })));
}

function reuse(text) {
  if (!text || $("comment").value.split("\n").includes(text)) return;
  $("comment").value = [$("comment").value.trim(), text].filter(Boolean).join("\n");
  edited = true;
  save();
  $("points").focus();
}

// Reads the form now, while it is still this student's. Returns false if the entry cannot be kept.
function save() {
  clearTimeout(timer);
  if (!edited) return true;
  const text = $("points").value.trim().replace(",", ".");
  const entry = { points: text === "" ? null : Number(text), comment: $("comment").value, reason: $("reason").value };
  if (entry.points !== null && !(entry.points >= 0 && entry.points <= question.points)) {
    return tell(`Not saved: give 0 to ${question.points} points.`, true), false;
  }
  if (entry.points !== null && !question.manual && !entry.reason.trim()) {
    return tell("Not saved: an override needs a reason.", true), false;
  }
  const row = rows[at], name = question.name;
  row.draft = entry;
  edited = false;
  unsaved++;
  tell("Saving…");
  inTurn(async () => {
    await ask("/api/mark", {}, { ...entry, key: row.key, work: row.work, question: name });
    Object.assign(row, entry, { stale: false });
    unsaved--;
    drawRow(row);
    drawSummary();
    if (!edited) tell("Saved");
  });
  return true;
}

function show(index) {
  if (!rows[index] || !save()) return;
  rows[at]?.button.removeAttribute("aria-current");
  const row = rows[(at = index)], entry = row.draft ?? row;
  row.button.setAttribute("aria-current", "true");
  row.button.scrollIntoView({ block: "nearest" });
  $("who").textContent = row.who;
  $("flag").textContent = row.stale ? "The submission changed after it was marked. Press Enter to keep the mark." : row.status;
  $("flag").hidden = !$("flag").textContent;
  $("points").value = entry.points ?? "";
  $("points").placeholder = row.automatic ?? "";
  $("comment").value = entry.comment;
  $("reason").value = entry.reason;
  for (const part of ["model", "prompt"]) $(part).textContent = question[part][row.language] ?? Object.values(question[part])[0] ?? "";
  $("points").focus();
  $("points").select();
  $("answer").replaceChildren();
  inTurn(async () => {
    if (rows[at] !== row) return;
    const blocks = await ask("/api/answer", { key: row.key, question: question.name });
    if (rows[at] !== row) return;
    $("answer").replaceChildren(...blocks.map(({ kind, content }) => kind === "image"
      ? Object.assign(new Image(), { src: content, alt: "The student's figure" })
      : element(kind === "code" || kind === "output" ? "pre" : "p", content, kind)));
  });
}

function load() {
  if (!save()) {
    $("question").value = question.name;
    return;
  }
  inTurn(async () => {
    const current = rows[at]?.key, isSame = question?.name === $("question").value;
    ({ question, rows } = await ask("/api/question", { name: $("question").value, anonymous: $("anonymous").checked ? 1 : "" }));
    rows.forEach((row, index) => {
      row.button = Object.assign(document.createElement("button"), { tabIndex: -1, onclick: () => show(index) });
      drawRow(row);
    });
    $("list").replaceChildren(...rows.map((row) => row.button));
    $("maximum").textContent = `/ ${question.points}`;
    $("why").hidden = question.manual;
    $("guide").hidden = !question.manual;
    drawSummary();
    edited = false;
    at = Math.max(0, rows.findIndex(isSame ? (row) => row.key === current : isWaiting));
    show(at);
  });
}

function saveAndGoOn() {
  edited ||= rows[at].stale;
  const after = [...rows.keys()].map((step) => (at + 1 + step) % rows.length);
  const next = after.find((index) => index !== at && isWaiting(rows[index]) && (rows[index].draft?.points ?? null) === null);
  show(next ?? Math.min(at + 1, rows.length - 1));
}

for (const id of ["points", "comment", "reason"]) {
  $(id).oninput = () => {
    edited = true;
    clearTimeout(timer);
    timer = setTimeout(save, 300);
  };
}
$("question").onchange = $("anonymous").onchange = load;
document.onkeydown = (event) => {
  const inComment = event.target === $("comment"), digit = /^Digit([1-9])$/.exec(event.code);
  if (event.altKey && !event.ctrlKey && digit) reuse(question.reusable[digit[1] - 1]);
  else if (event.target.matches("select, button, summary")) return;
  else if (event.key === "Enter" && (!inComment || event.ctrlKey || event.metaKey)) saveAndGoOn();
  else if (event.key === "ArrowDown" && !inComment) show(at + 1);
  else if (event.key === "ArrowUp" && !inComment) show(at - 1);
  else return;
  event.preventDefault();
};
window.onbeforeunload = (event) => {
  if (edited || unsaved) event.preventDefault();
};
load();
