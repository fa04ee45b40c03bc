// Making elements. Strings always become text, and never markup.

export const byId = (id) => document.getElementById(id);

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// Keeps a word of any script from reordering the English around it.
export const quoted = (word) => `“\u2068${word}\u2069”`;

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
