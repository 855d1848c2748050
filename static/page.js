// What the page does better with JavaScript: suggestions, a sign of waiting, the copy button, and feedback in place.

/**
 * @typedef {object} Suggestion
 * @property {string} type
 * @property {string} value
 * @property {string} label
 * @property {string} [class]
 * @property {string} completion The question with this name written out.
 */

const TYPING_PAUSE_MS = 120;

/**
 * Makes the question box a combobox that completes the name being typed.
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} input
 * @param {HTMLElement} list
 * @param {string} source The address of the suggestions.
 */
function suggestNames(form, input, list, source) {
  /** @type {Suggestion[]} */
  let offered = [];
  /** @type {Suggestion | undefined} */
  let chosen;
  let active = -1;
  let pending = new AbortController();

  /** @param {number} index An option, or -1 for none. */
  function activate(index) {
    active = index;
    [...list.children].forEach((option, i) => option.setAttribute("aria-selected", String(i === index)));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  /** @param {Suggestion[]} suggestions */
  function offer(suggestions) {
    offered = suggestions;
    list.replaceChildren(...suggestions.map((suggestion, i) => {
      const option = document.createElement("li");
      const kind = document.createElement("small");
      option.id = `suggestion-${i}`;
      option.setAttribute("role", "option");
      kind.textContent = suggestion.class ?? "";
      option.append(suggestion.label, kind);
      option.addEventListener("click", () => choose(suggestion));
      return option;
    }));
    list.hidden = suggestions.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    activate(-1);
  }

  function close() {
    pending.abort();
    offer([]);
  }

  /** @param {Suggestion} suggestion */
  function choose(suggestion) {
    chosen = suggestion;
    input.value = suggestion.completion;
    close();
  }

  async function refresh() {
    pending.abort();
    pending = new AbortController();
    const { signal } = pending;
    activate(-1);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    try {
      // The origin leaves out any credentials in the page's address, which fetch refuses.
      const reply = await fetch(`${location.origin}${source}?${new URLSearchParams({ q: input.value })}`, { signal });
      offer(reply.ok ? (await reply.json()).suggestions : []);
    } catch {
      if (!signal.aborted) offer([]);
    }
  }

  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  offer([]);

  input.addEventListener("input", refresh);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    const stops = offered.length + 1; // the options, and the text as typed
    if (event.key === "ArrowDown") activate(((active + 2) % stops) - 1);
    else if (event.key === "ArrowUp") activate(((active + stops) % stops) - 1);
    else if (event.key === "Enter" && active >= 0) choose(offered[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  form.addEventListener("submit", close);
  form.addEventListener("formdata", ({ formData }) => {
    if (chosen?.type === "uri" && input.value.includes(chosen.label)) formData.set("entity", chosen.value);
  });
}

/**
 * Shows the button that copies the query. Where the clipboard is closed to scripts, it selects the query instead.
 * @param {HTMLElement} button
 * @param {HTMLElement} code
 */
function offerCopy(button, code) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => { button.textContent = "Copy"; }, 2000);
  });
}

/**
 * Sends a verdict or a correction without leaving the page.
 * @param {HTMLElement} feedback The forms, with a place for the reply.
 * @param {HTMLElement} thanks
 */
function sendInPlace(feedback, thanks) {
  feedback.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    const body = new URLSearchParams();
    new FormData(form, event.submitter).forEach((value, name) => body.append(name, String(value)));
    let saved = false;
    try {
      const reply = await fetch(`${location.origin}${form.getAttribute("action")}`, { method: "POST", body });
      thanks.textContent = (await reply.json()).detail;
      saved = reply.ok;
    } catch {
      thanks.textContent = "The service cannot be reached, so this was not saved.";
    }
    thanks.classList.toggle("failed", !saved);
    if (!saved) return;
    const verdict = body.get("verdict");
    feedback.querySelectorAll("[aria-pressed]").forEach((button) => {
      button.setAttribute("aria-pressed", String((button.getAttribute("value") === "right") === (verdict === "right")));
    });
    if (verdict === "corrected") feedback.querySelector("summary")?.focus();
    feedback.querySelector("details")?.toggleAttribute("open", verdict === "wrong");
  });
}

const form = document.querySelector("form");
const input = document.querySelector("input");
const list = document.getElementById("suggestions");
if (form && input && list) {
  if (form.dataset.suggest) suggestNames(form, input, list, form.dataset.suggest);
  form.addEventListener("submit", () => form.classList.add("waiting"));
  addEventListener("pageshow", () => {
    // After Back, an answer's box shows the question that it answers, not the one asked next.
    if (form.classList.contains("waiting")) form.reset();
    form.classList.remove("waiting");
  });
}

const button = document.getElementById("copy");
const code = document.getElementById("sparql");
if (button && code) offerCopy(button, code);

const feedback = document.getElementById("feedback");
const thanks = document.getElementById("thanks");
if (feedback && thanks) sendInPlace(feedback, thanks);
