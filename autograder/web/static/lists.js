// The keyboard in a list of things to decide: arrows move between items, and a letter presses that item's button.
import { isTyping } from "./page.js";

document.addEventListener("keydown", (event) => {
  const items = [...document.querySelectorAll("[data-entry]:not(details:not([open]) *)")];
  if (!items.length || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const item = event.target.closest("[data-entry]");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    items[item ? items.indexOf(item) + step : 0]?.focus();
  } else if (item && /^[a-z]$/i.test(event.key) && !event.repeat) {
    // Shift, not the letter's case: Caps Lock must not decide for a whole class.
    const scope = event.shiftKey ? item.closest("section") : item;
    scope.querySelector(`[aria-keyshortcuts="${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}"]`)?.click();
  } else return;
  event.preventDefault();
});
