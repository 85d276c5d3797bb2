// What must outlive a reload. Each value has its own entry, so that two tabs never overwrite each other's.
import { settings } from "./page.js";

export class Shelf {
  #prefix;
  #spare = new Map(); // for what the browser will not store

  constructor(name) {
    this.#prefix = `autograder:${settings.scope}:${name}:`;
  }

  get(key) {
    return this.#spare.get(key) ?? JSON.parse(localStorage.getItem(this.#prefix + key));
  }

  set(key, value) {
    this.delete(key);
    try {
      localStorage.setItem(this.#prefix + key, JSON.stringify(value));
    } catch {
      this.#spare.set(key, value);
    }
  }

  delete(key) {
    this.#spare.delete(key);
    localStorage.removeItem(this.#prefix + key);
  }

  values() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    return [...keys.map((key) => this.get(key.slice(this.#prefix.length))), ...this.#spare.values()].filter(Boolean);
  }
}
