// A click or a key that was meant for something that has just gone must not act on what took its place.

const CONTROL = "button, a, summary, input, [role=menuitem], [role=option]";
const FIELD = "input, textarea";

let clicked: Element | null = null;
let typedIn: Element | null = null;

/** The second half of a double click counts only on the control that got the first. */
function onClick(event: MouseEvent): void {
  const control = event.target instanceof Element ? event.target.closest(CONTROL) : null;
  if (event.detail === 1) clicked = control;
  // A label passes its click on to its field.
  if (event.detail < 2 || !control || control === clicked || control.matches("label input")) return;
  event.preventDefault();
  event.stopPropagation();
}

function onKeyDown({ key, target }: KeyboardEvent): void {
  if (key === "Escape") typedIn = null;
  else if (target instanceof Element && target.matches(FIELD)) typedIn = target.closest("dialog") ? null : target;
}

/** Whether the field that the user was typing in went away under their hands. Their next letters are then still text. */
export function hasLostField(): boolean {
  return typedIn?.isConnected === false && document.activeElement === document.body;
}

export function guardAgainstSlips(signal: AbortSignal): void {
  const options = { capture: true, signal };
  const forgetField = (): void => {
    typedIn = null;
  };
  addEventListener("click", onClick, options);
  addEventListener("keydown", onKeyDown, options);
  addEventListener("pointerdown", forgetField, options);
}
