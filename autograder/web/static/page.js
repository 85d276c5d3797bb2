// What every module needs: the page's settings and words, and requests to the server.

export const settings = JSON.parse(document.getElementById("settings").textContent);
export const byId = (id) => document.getElementById(id);
const PATIENCE_MS = 10_000; // a request sent just before a laptop slept may never end

export function t(text, values = {}) {
  const forms = (settings.words[text] ?? text).split("|");
  return forms.at(values.count > 1 ? -1 : 0).replace(/{(\w+)}/g, (_, name) => values[name]);
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

/** The server said no. Any other failure means that it was not reached, and is worth another try. */
export class Refusal extends Error {
  constructor(status, content) {
    super(content.error);
    Object.assign(this, { status, content });
  }
}

/** `body` is a form's fields, or anything else to send as JSON. */
export async function post(path, body, patience = PATIENCE_MS) {
  const isForm = body instanceof URLSearchParams;
  const response = await fetch(path, {
    method: "POST",
    headers: isForm ? {} : { "Content-Type": "application/json" },
    body: isForm ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(patience),
  });
  const content = await response.json();
  if (!response.ok) throw new Refusal(response.status, content);
  return content;
}

export const explain = (error) =>
  error instanceof Refusal ? error.message : t("The server does not answer. Is autograder mark still running?");

/** Whether a key press is meant for a field, and so is no shortcut. */
export const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox], [data-number])");
