// One line on the page: its words, its star, and what earned its score.
import { el, rove } from "./page.js";

// Any other scorer counts as form.
const GROUPS = {
  topic: ["topic", "focus", "cohesion"],
  fluency: ["fluency", "grammar", "dependency", "valency"],
  feeling: ["emotion", "color", "tone"],
  sound: ["alliteration", "rhyme", "plosives", "assonance", "stress"],
  form: [],
};
const groupOf = (scorer) => Object.keys(GROUPS).find((group) => GROUPS[group].includes(scorer)) ?? "form";

export const legend = () => Object.keys(GROUPS).map((group) => el("span", {}, el("i", { className: group }), group));

function earned(line) {
  const sums = Object.fromEntries(Object.keys(GROUPS).map((group) => [group, 0]));
  for (const [scorer, share] of Object.entries(line.scores)) sums[groupOf(scorer)] += share;
  return Object.entries(sums).filter(([, share]) => share > 0);
}

export const totalEarned = (line) => earned(line).reduce((sum, [, share]) => sum + share, 0);

function facts(line, longest) {
  const bar = el("span", { className: "bar" }, ...earned(line).map(([group, share]) => {
    const part = el("span", { className: group, title: `${group} ${share.toFixed(2)}` });
    part.style.width = `${(100 * share) / longest}%`;
    return part;
  }));
  const shares = Object.entries(line.scores).filter(([, share]) => Math.abs(share) >= 0.005).sort((a, b) => b[1] - a[1]);
  return el("details", { className: "facts" },
    el("summary", { title: "What earned this score" }, bar, `${line.score.toFixed(1)} points`,
      el("span", { className: "counts" }, `${line.characters} characters · ${line.syllables} syllables`)),
    el("p", {}, shares.map(([scorer, share]) => `${scorer} ${share > 0 ? "+" : ""}${share.toFixed(2)}`).join(", ")));
}

// Each run between spaces, as the word itself and the marks round it.
export const runsOf = (text) => text.split(" ").map((run) => run.match(/^([^\p{L}\p{N}{]*)(.*?)([^\p{L}\p{N}}]*)$/su).slice(1));

function words(line, locked, onWord) {
  const buttons = [];
  const parts = runsOf(line.text).flatMap(([before, word, after], at) => {
    if (!word) return [at ? " " : "", before];
    const button = el("button", { className: locked.has(at) ? "word locked" : "word", onclick: () => onWord(at, button) }, word);
    buttons.push(button);
    return [at ? " " : "", before, button, after];
  });
  rove(buttons);
  return parts;
}

export function lineItem(line, { longest = totalEarned(line), starred, onStar, locked, onWord, actions = [] }) {
  const star = el("button", { className: "star", ariaLabel: `Star: ${line.text}`, ariaPressed: starred, onclick: onStar }, starred ? "★" : "☆");
  const text = el("p", { className: "text" }, ...(onWord ? words(line, locked, onWord) : [line.text]));
  return el("li", { className: "line" }, star, text, facts(line, longest), el("div", { className: "actions" }, ...actions));
}
