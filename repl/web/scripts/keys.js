// Choosing by keyboard: type the start of a choice and press Enter, or move among the buttons.

import { complain } from "./live.js";
import { byId, choiceButtons } from "./page.js";
import { labelOf, mark, startAgain } from "./picking.js";

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const shownButtons = () => choiceButtons().filter((button) => !button.hidden);

function enter(typed) {
  const shown = shownButtons();
  const button = shown.length === 1 ? shown[0] : shown.find((each) => labelOf(each) === typed.trim().toLowerCase());
  if (button) button.click();
  else complain(shown.length ? "That fits several choices. Type more, or press the down arrow." : "That fits no choice.");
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
