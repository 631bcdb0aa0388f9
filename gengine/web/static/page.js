// What every tab needs: elements, requests, and errors beside their fields.

export const $ = (selector, within = document) => within.querySelector(selector);

// Children are nodes or strings, so users' text is never read as HTML.
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export async function call(name, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(`api/${name}`, request).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is gengine web still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { keys: answer.keys });
  return answer;
}

// Runs `work` once typing pauses. A newer run cancels the one before it.
export function latest(work, fail) {
  let timer, running;
  return (pause = 0) => {
    clearTimeout(timer);
    running?.abort();
    const { signal } = (running = new AbortController());
    timer = setTimeout(() => work(signal).catch((error) => signal.aborted || fail(error)), pause);
  };
}

export const TYPING_PAUSE = 120;

export const entries = (text) => text.split(/(?<!\d),|,(?!\d{3})|[，、]/).map((entry) => entry.trim()).filter(Boolean);

export function filled(form) {
  const values = [...new FormData(form)].filter(([, value]) => value.trim());
  return Object.fromEntries(values);
}

// With no error, clears the last one.
export function showError(panel, error) {
  panel.querySelectorAll(".clash").forEach((note) => note.remove());
  panel.querySelectorAll("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
  const status = $(".status", panel);
  status.textContent = error?.message ?? "";
  status.classList.toggle("failed", Boolean(error));
  const fields = (error?.keys ?? []).map((key) => $("form", panel).elements.namedItem(key)).filter((field) => field?.after);
  fields.forEach((field, at) => {
    field.ariaInvalid = "true";
    field.after(el("span", { className: "clash" }, at ? "Clashes with the other marked field." : error.message));
    field.closest("details")?.setAttribute("open", "");
  });
}

export function download(name, text) {
  const link = el("a", { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export const stored = {
  read(key, otherwise) {
    try {
      return JSON.parse(localStorage.getItem(`gengine.1.${key}`)) ?? otherwise;
    } catch {
      return otherwise;
    }
  },
  write: (key, value) => localStorage.setItem(`gengine.1.${key}`, JSON.stringify(value)),
};

// Arrow keys move among `items`, of which only one is a tab stop.
export function rove(items, moved = () => {}) {
  items.forEach((item, at) => {
    item.tabIndex = at ? -1 : 0;
    item.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = items.at((at + step) % items.length);
      items.forEach((other) => (other.tabIndex = other === next ? 0 : -1));
      next.focus();
      moved(next);
    });
  });
}
