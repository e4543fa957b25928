// Choosing by keyboard: type the start of a choice and press Enter, or move among the buttons.

import { complain } from "./live.js";
import { byId, choiceButtons } from "./page.js";
import { labelOf, mark, startAgain } from "./picking.js";

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const shownButtons = () => choiceButtons().filter((button) => !button.hidden);

/** Makes the one choice that is left. The server checks too, since "A1" may be forbidden and not short for "A10". */
function enter(typed) {
  const text = typed.trim().toLowerCase();
  const numbers = text.split(/\s+/).filter((word) => /^\d+$/.test(word));
  const shown = shownButtons().filter((each) => numbers.every((n) => labelOf(each).split(/\D+/).includes(n)));
  const button = shown.length === 1 ? shown[0] : shown.find((each) => labelOf(each) === text);
  if (!button && shown.length) return complain("That fits several choices. Type more, or press the down arrow.");
  byId("enter").value = button?.value ?? ""; // with none, the server may know why
  byId("enter").click();
}

function press(event) {
  const filter = byId("filter");
  const isTyping = event.target === filter;
  if (event.key === "Escape") {
    byId("menu").open = false;
    if (filter) filter.value = "";
    return startAgain();
  }
  if (!filter || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("#menu, #about")) return;
  if (event.key === "Enter" && (isTyping || event.repeat)) {
    event.preventDefault(); // the form would press its first button, and a held key would play on
    if (!event.repeat) enter(filter.value);
  } else if (event.key in STEPS && !(isTyping && /Left|Right/.test(event.key)) && event.target !== byId("log")) {
    event.preventDefault();
    const shown = shownButtons();
    const place = shown.indexOf(event.target);
    shown.at(place < 0 ? Math.min(0, STEPS[event.key]) : (place + STEPS[event.key]) % shown.length)?.focus();
  } else if (!isTyping && /^\S$/u.test(event.key)) {
    filter.hidden = false;
    filter.focus(); // the key then goes to it
  }
}

export function watchKeys() {
  addEventListener("keydown", press);
  byId("choices").addEventListener("input", mark);
}
