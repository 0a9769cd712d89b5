// For every control: a double tap counts as one, and the arrow keys move among what is on offer.

const DOUBLE_MS = 450;
const DOUBLE_PIXELS = 32;

export function listenForInput() {
  document.addEventListener("click", dropSecondTap, { capture: true });
  document.addEventListener("keydown", dropHeldKey, { capture: true });
  document.addEventListener("keydown", moveFocusByArrow);
}

/** @type {{ at: number, x: number, y: number, control: Element } | undefined} */
let last;

/** A control with `data-repeats`, such as a wheel, takes every tap, however quick. @param {MouseEvent} tap */
function dropSecondTap(tap) {
  const control = /** @type {Element} */ (tap.target).closest("button, a, dialog");
  if (!control || !tap.isTrusted) return;
  const before = last;
  last = { at: tap.timeStamp, x: tap.x, y: tap.y, control };
  if (!before || last.at - before.at > DOUBLE_MS) return;
  const again = control === before.control;
  if (again && control.hasAttribute("data-repeats")) return;
  // A second tap may land on a new control that the first one put there, so taps are compared by
  // place. A click made with a key has no place, and is compared by control.
  const near = Math.hypot(tap.x - before.x, tap.y - before.y) < DOUBLE_PIXELS;
  if (tap.detail ? near : again) {
    tap.preventDefault();
    tap.stopPropagation();
  }
}

/** Enter, held down, would run through a choice and confirm it. @param {KeyboardEvent} event */
function dropHeldKey(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

/** @param {KeyboardEvent} event */
function moveFocusByArrow(event) {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const from = /** @type {HTMLElement} */ (event.target);
  if (!direction || event.altKey || from.closest("input, select, dialog")) return;
  const onBoard = !from.closest(".prompt") && document.querySelector(".offered");
  const selector = onBoard ? ".offered" : ".prompt button:enabled";
  const stops = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
  const at = stops.indexOf(from);
  stops.at(at < 0 ? Math.min(direction, 0) : (at + direction) % stops.length)?.focus();
}
