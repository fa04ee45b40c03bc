// The state of the page, and the exchange that keeps it in step with the file.

import { post } from "./api.js";
import { byId, counted, quoted } from "./dom.js";
import { reparsed, scaleTree, scrollToWord, showSelection, showSentence } from "./sentence.js";
import { showStatus } from "./status.js";

// `target` is the word under the cursor while a head is being chosen, and otherwise null.
export const state = {
  sentence: null, status: null, glossary: null, selected: 0, target: null, zoom: 1,
  pendingSteps: 0, isFinished: false, editTranslation: null,
};
const UNREACHABLE = "The program does not answer, so nothing more can be saved. Your earlier steps are in the file. " +
  "Run tlstm review again to go on.";
let queue = Promise.resolve(), standingError = null;

export function say(text, kind = "") {
  Object.assign(byId("message"), { textContent: text, className: kind });
}

// Runs a task when the earlier ones are done, so that quick typing keeps its order.
export function inTurn(task) {
  const result = queue.then(task);
  queue = result.catch(reportError);
  return result;
}

// Asks for an action on the sentence that the user saw, shows the outcome, and gives any error.
export async function act(action, details = {}, seen = state.sentence) {
  let reply;
  try {
    reply = await post("act", { action, position: seen?.position, version: seen?.version, ...details });
  } catch (error) {
    reply = { error: error instanceof TypeError ? UNREACHABLE : `That was not saved (${error.message}).` };
  }
  // A look at the file leaves the message alone, unless the trouble that it reported is over.
  if (action !== "look" || byId("message").textContent === standingError) say("");
  standingError = action === "look" ? reply.error : null;
  if (reply.status) state.status = reply.status;
  if ("sentence" in reply) take(reply.sentence, "word" in details && !reply.error);
  if (state.status) showState();
  if (reply.error || reply.notice) say([reply.error, reply.notice].filter(Boolean).join(" "), "error");
  return reply.error;
}

function take(sentence, isCorrection) {
  const before = state.sentence;
  state.sentence = sentence;
  byId("sentence").hidden = byId("word").hidden = !sentence;
  byId("rest").hidden = Boolean(sentence);
  // A reload, or a copy of the address in another tab, comes back to the same sentence.
  history.replaceState(null, "", sentence ? `#${sentence.position + 1}` : location.pathname);
  if (!sentence) return;
  const moved = reparsed(isCorrection ? before : null, sentence);
  const count = moved.filter((columns, word) => columns.length && word !== state.selected).length;
  if (count) say(`The parser changed ${counted(count, "other word")} to fit.`);
  showSentence(sentence, moved, state.editTranslation);
  scaleTree(state.zoom);
  state.target = null;
  select(before?.position === sentence.position ? state.selected : 0);
}

function showState() {
  const { sentence, status } = state;
  showStatus(status);
  const enabled = {
    accept: sentence, skip: sentence, undo: status.canUndo, redo: status.canRedo,
    previous: sentence?.position > 0, following: sentence?.position + 1 < status.sentences,
  };
  for (const [command, isEnabled] of Object.entries(enabled)) {
    document.querySelector(`[data-command=${command}]`).disabled = !isEnabled;
  }
  if (sentence) {
    byId("number").textContent = `Sentence ${sentence.position + 1} of ${status.sentences}`;
  } else {
    const left = status.sentences - status.checked;
    byId("rest-title").textContent = left ? `Only ${counted(left, "sentence")} left` : "Every sentence is accepted";
    byId("rest-text").textContent = (left ? "Those that you skipped are under All sentences. " : "All sentences lets you look at any of them again. ") +
      `Your trees are in ${status.file}, ready for tlstm train and tlstm release.`;
  }
}

export function meaningOf(column, name) {
  return state.glossary[column].find((entry) => entry.name === name.split(":")[0])?.meaning ?? "";
}

// Moves the selection, or while a head is being chosen, the cursor that chooses it.
export function select(index, { scroll = true } = {}) {
  const { sentence } = state, word = Math.max(0, Math.min(sentence.words.length - 1, index));
  state[state.target === null ? "selected" : "target"] = word;
  document.body.classList.toggle("picking", state.target !== null);
  showSelection(sentence, state.selected, state.target, meaningOf);
  if (scroll) scrollToWord(word);
}

export function beginPicking(how) {
  state.target = state.selected;
  say(`Which word does ${quoted(state.sentence.words[state.selected].form)} depend on? ${how}`, "question");
  select(state.target, { scroll: false });
}

export function stopPicking() {
  if (state.target === null) return;
  state.target = null;
  say("");
  select(state.selected, { scroll: false });
}

export function attachTo(head) {
  stopPicking();
  if (head !== state.selected) return act("heads", { word: state.selected, value: head + 1 });
}
