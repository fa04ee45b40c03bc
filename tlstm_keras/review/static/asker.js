// A dialog that asks for a line of text, with buttons that spare the typing where they can.

import { byId, element } from "./dom.js";

const dialog = byId("asker"), input = byId("answer");

// `save` gets the text and gives any error, with which the dialog stays open.
// `helpers` gets the text and a function that replaces it, and gives the buttons.
export function ask({ title, hint, value, helpers = () => [], save }) {
  byId("asker-title").textContent = title;
  byId("asker-hint").textContent = hint;
  byId("asker-error").textContent = "";
  const setText = (text) => {
    input.value = text;
    input.focus();
    input.oninput();
  };
  input.oninput = () => byId("helpers").replaceChildren(...helpers(input.value, setText));
  byId("save").onclick = async () => {
    const error = await save(input.value);
    byId("asker-error").textContent = error ?? "";
    if (!error) dialog.close();
  };
  dialog.showModal();
  setText(value);
  input.select();
}

input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.repeat) return;
  event.preventDefault();
  byId("save").click();
});

function toggle(label, isPressed, onclick, className = "") {
  const button = element("button", { onclick, className }, label);
  button.setAttribute("aria-pressed", isPressed);
  return button;
}

export const suggesting = (texts) => (text, setText) =>
  [...new Set(texts)].map((other) => toggle(other, other === text, () => setText(other)));

export const featureButtons = (features) => (text, setText) => {
  const present = text.split(/[\s|]+/).filter(Boolean);
  return features.map((feature) => {
    const others = present.filter((other) => other.split("=")[0] !== feature.split("=")[0]);
    const isOn = present.includes(feature);
    return toggle(feature, isOn, () => setText((isOn ? others : [...others, feature]).join(" ")));
  });
};

// Gives the letters, with a button between each two that puts a space there or takes it away.
export function cutButtons(text, setText) {
  const letters = [...new Intl.Segmenter().segment(text.trim())];
  const row = element("div", { className: "row", dir: "auto" });
  letters.forEach(({ segment, index, input: whole }, at) => {
    const before = whole.slice(0, index), after = whole.slice(index);
    if (segment === " ") return row.append(toggle("✂", true, () => setText(before + after.slice(1)), "cut"));
    if (at && letters[at - 1].segment !== " ") row.append(toggle("✂", false, () => setText(`${before} ${after}`), "cut"));
    row.append(element("span", { className: "letter" }, segment));
  });
  return [row];
}
