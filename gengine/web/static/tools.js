// The tabs that work on the user's own text.
import { $, TYPING_PAUSE, call, el, entries, filled, latest, showError } from "./page.js";

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const sizeOf = (text) =>
  `${count(text.split(/\s+/).filter((run) => /[\p{L}\p{N}]/u.test(run)).length, "word")} · ${count([...text].length, "character")}`;

// The server counts code points, where JavaScript's strings count UTF-16 units.
function marked(text, spans, inside, between = (gap) => [gap]) {
  const characters = [...text], parts = [];
  let done = 0;
  for (const [start, end] of spans) {
    parts.push(...between(characters.slice(done, start).join("")), inside(characters.slice(start, end).join("")));
    done = end;
  }
  const whole = document.createDocumentFragment();
  [...parts, ...between(characters.slice(done).join(""))].forEach((part) => whole.append(part));
  return whole;
}

function struck(gap) {
  const [, before, words, after] = gap.match(/^(\s*)(.*?)(\s*)$/s);
  return /[\p{L}\p{N}]/u.test(words) ? [before, el("del", {}, words), after] : [gap];
}

async function shorten({ sentences, headline, ...keys }, signal) {
  const lines = sentences.split("\n").filter((line) => line.trim());
  const { results } = await call(headline ? "headline" : "compress", { sentences: lines, ...keys }, signal);
  return results.map(({ text, source, offsets, reason, notes }) =>
    el("div", { className: "card" },
      el("p", { className: "text" }, text),
      reason ? el("p", { className: "breaks" }, reason) : el("p", { className: "source" }, marked(source, offsets, String, struck)),
      el("p", { className: "hint" }, [sizeOf(text), ...notes].join(" · "))));
}

async function summarise({ documents, extract_only, ...keys }, signal) {
  const texts = documents.split(/^\s*---+\s*$/m).map((text) => text.trim()).filter(Boolean);
  const { text, pieces, notes } = await call("summarize", { documents: texts, extract_only: Boolean(extract_only), ...keys }, signal);
  const sources = texts.map((source, at) => {
    const spans = pieces.filter((piece) => piece.document === at).map(({ start, end }) => [start, end]);
    return el("div", { className: "card" }, el("p", { className: "source" }, marked(source, spans, (part) => el("mark", {}, part))));
  });
  const warnings = notes.map((note) => el("p", { className: "breaks" }, note));
  return [el("div", { className: "card" }, el("p", { className: "text" }, text), ...warnings, el("p", { className: "hint" }, sizeOf(text))), ...sources];
}

async function segment({ text, standard, user_words = "" }, signal) {
  const { offsets } = await call("segment", { text, standard, user_words: entries(user_words) }, signal);
  const cuts = el("div", { className: "cuts" }, marked(text, offsets, (word) => el("span", {}, word)));
  return [el("div", { className: "card" }, cuts, el("p", { className: "hint", lang: "en" }, count(offsets.length, "word")))];
}

export function startTools() {
  const refreshers = {};
  for (const [name, tool] of Object.entries({ shorten, summarise, segment })) {
    const panel = $(`#${name}`), form = $("form", panel), result = $(".result", panel);
    const show = (cards, error) => {
      showError(panel, error);
      result.replaceChildren(...cards);
      result.ariaBusy = false;
    };
    const refresh = latest(async (signal) => {
      result.ariaBusy = true;
      if (!result.hasChildNodes()) $(".status", panel).textContent = "Working… The first run after installing takes a little longer.";
      show($("textarea", form).value.trim() ? await tool(filled(form), signal) : []);
    }, (error) => show([], error));
    form.addEventListener("input", () => refresh(TYPING_PAUSE));
    refreshers[name] = refresh;
  }
  return refreshers;
}
