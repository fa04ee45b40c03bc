// The foot of the page: how far the work has come, how right the parser was, and its retraining.

import { byId, counted, element } from "./dom.js";

const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;

export function showStatus(status) {
  document.title = `${status.name} · review`;
  byId("name").textContent = status.name;
  byId("order").value = status.byWorth ? "worth" : "text";
  byId("progress-title").textContent =
    `${status.checked.toLocaleString("en")} of ${counted(status.sentences, "sentence")} accepted`;
  Object.assign(byId("progress"), { max: status.sentences, value: status.checked });
  const skipped = status.skipped ? `, ${status.skipped} skipped` : "";
  byId("progress-text").textContent = `${counted(status.checkedWords, "word")}${skipped}. Saved in ${status.name}.`;
  byId("progress-text").title = byId("name").title = status.file;
  showAccuracy(status.accuracy);
  showRetraining(status.retraining);
}

function showAccuracy({ all, recent, each }) {
  const latest = recent.words ? recent : all;
  byId("accuracy-title").textContent = latest.words
    ? `${percent(latest.arcs, latest.words)} right before you corrected it`
    : "How right is the parser?";
  const overall = all.trees > latest.trees ? ` In all ${all.trees}: ${percent(all.arcs, all.words)}.` : "";
  byId("accuracy-text").textContent = latest.words
    ? `Head and label, in your last ${latest.trees > 1 ? `${latest.trees} trees` : "tree"}.${overall}`
    : "Once you accept a tree, this shows how much of it needed no correction.";
  byId("chart").replaceChildren(...each.map(({ arcs, words }) => {
    const bar = element("span", { title: `${arcs} of ${words} words` });
    bar.style.height = percent(arcs, words);
    return bar;
  }));
}

function showRetraining({ isPossible, progress, error, model, newTrees, treesUntil }) {
  const isRunning = progress !== null, bar = byId("training");
  let title = model ? "The parser has learnt from you" : "The parser is not retrained yet";
  let text = treesUntil ? `It retrains after ${counted(treesUntil, "more tree")}.` : "";
  if (model) text += ` It is saved as ${model.split(/[\\/]/).pop()}, beside your file.`;
  if (isRunning) [title, text] = ["The parser is learning…", "You can go on meanwhile."];
  if (error) [title, text] = ["Retraining failed", error];
  if (!isPossible) [title, text] = ["This parser cannot be retrained here", "That takes a .keras model."];
  byId("training-title").textContent = title;
  Object.assign(byId("training-text"), { textContent: text, title: model ?? "" });
  bar.hidden = !isRunning;
  if (progress) bar.value = progress;
  else bar.removeAttribute("value");
  document.querySelector("[data-command=retrain]").hidden = !isPossible || isRunning || !(newTrees || error);
}
