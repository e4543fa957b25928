// What the other scripts need to find on the page.

export const room = document.querySelector(".room");
export const byId = (id) => document.getElementById(id);
export const choiceButtons = () => [...byId("choices").querySelectorAll(".choice")];

/** Differs whenever the seat has moved, or has been given a choice to make. */
export const decisionShown = () => `${byId("choices").querySelector("form").dataset.ticket} ${byId("filter") !== null}`;

/** A thing's id, or a cell's, or both for a thing on a cell. */
export const idsOf = (element) => element.dataset.ids.split(" ");

/** Says whose view a request is for, since one link may hold several seats. */
export const seatQuery = () => new URLSearchParams("seated" in room.dataset ? { seat: room.dataset.reader } : {});
