// The fields of a mark. Nothing typed here is stored until the marking page commits it.
import { byId, post, t } from "./page.js";

const form = byId("mark");
const fields = form.elements;
const maximum = Number(form.dataset.maximum);
const boxes = () => [...form.querySelectorAll("[name=item]")];
const ticked = () => boxes().filter((box) => box.checked).map((box) => box.value);
let outright = ""; // what Points held before the rubric took it over
let previews = 0;

/** The fields as they are typed. */
export function read() {
  const items = ticked();
  return {
    points: fields.points.readOnly ? "" : fields.points.value.trim(),
    items,
    adjustment: fields.adjustment.value.trim(),
    comment: fields.comment.value,
    reason: fields.reason.value,
  };
}

export function write(typed) {
  for (const name of ["points", "adjustment", "comment", "reason"]) fields[name].value = typed[name];
  fields.points.readOnly = false;
  outright = "";
  tick(typed.items);
}

export function tick(items) {
  for (const box of boxes()) box.checked = items.includes(box.value);
  follow();
}

/** Empty gives null. "2,5", "2.5" and "2,5/4" on a 4-point question give 2.5, and anything else NaN. */
function number(text) {
  const [, value, outOf] = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:\/([\d.]+))?$/.exec(
    text.replaceAll(",", ".").replace("−", "-").replace(/\s*\/\s*/, "/"),
  ) ?? [];
  return text === "" ? null : outOf && Number(outOf) !== maximum ? NaN : Number(value);
}

/** The mark to store, or what is wrong with it and where. */
export function parse() {
  const typed = read();
  const mark = { ...typed, points: number(typed.points), adjustment: number(typed.adjustment) };
  const values = { maximum: form.dataset.maximumText };
  if (mark.points !== null && !(mark.points >= 0 && mark.points <= maximum)) {
    return { field: fields.points, problem: t("Not saved: give 0 to {maximum} points.", values) };
  }
  if (mark.adjustment !== null && !(Math.abs(mark.adjustment) <= maximum)) {
    return { field: fields.adjustment, problem: t("Not saved: adjust by −{maximum} to {maximum} points.", values) };
  }
  if (mark.points !== null && fields.reason.required && !mark.reason.trim()) {
    return { field: fields.reason, problem: t("Not saved: an override needs a reason.") };
  }
  return { mark };
}

/** While the rubric gives the points, their field shows what the gradebook makes of it. */
async function follow() {
  const byRubric = ticked().length > 0 || fields.adjustment.value.trim() !== "";
  const turn = ++previews;
  if (byRubric !== fields.points.readOnly) {
    [fields.points.value, outright] = byRubric ? ["", fields.points.value] : [outright, ""];
    fields.points.readOnly = byRubric;
  }
  if (!byRubric) return;
  const { mark } = parse();
  const reply = mark && (await post("api/preview", { question: form.dataset.question, mark }).catch(() => null));
  if (turn === previews) fields.points.value = reply?.points ?? "…";
}

export function focus() {
  fields.points.focus();
  fields.points.select();
}

function changed() {
  form.dispatchEvent(new Event("input"));
}

export function toggle(key) {
  form.querySelector(`[name=item][aria-keyshortcuts="${key}"]`)?.click();
}

export function reuse(text) {
  if (!text || fields.comment.value.split("\n").includes(text)) return;
  fields.comment.value = [fields.comment.value.trim(), text].filter(Boolean).join("\n");
  changed();
}

/** Type a character that was pressed while the answer was still on its way. */
export function type(character) {
  const field = document.activeElement;
  if (!field.setRangeText || field.readOnly) return;
  field.setRangeText(character, field.selectionStart, field.selectionEnd, "end");
  changed();
}

/** A figure typed over the rubric's total can only be an adjustment, so it needs its sign. */
export function adjust(sign) {
  if (!fields.points.readOnly) return false;
  fields.adjustment.value = sign;
  fields.adjustment.focus();
  changed();
  return true;
}

form.addEventListener("input", follow);
