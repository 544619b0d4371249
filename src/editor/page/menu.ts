import { button, byId, type Content, fill, make } from "./dom.ts";

/** A place in the window. */
export type Point = { x: number; y: number };

/** Which way each arrow key moves. */
export const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** Where the user last acted, which is where a question about that belongs. */
let here: Point = { x: 0, y: 0 };
let opener: Element | null = null;

/** The one menu, which takes the focus and gives it back. With a text to type in, it is a dialog. */
export function openMenu(heading: string, content: Content[], at = here): void {
  const menu = byId("menu");
  if (menu.hidden) opener = document.activeElement;
  here = at;
  fill(menu, make("span", { className: "note", dir: "auto" }, heading), ...content).hidden = false;
  const stops = [...menu.querySelectorAll<HTMLElement>("input, button")];
  const isDialog = stops.some(({ localName }) => localName === "input");
  Object.assign(menu, { ariaLabel: heading, role: isDialog ? "dialog" : "menu" });
  for (const stop of stops) stop.role = isDialog ? null : "menuitem";
  const fitsBelow = at.y + 14 + menu.offsetHeight <= innerHeight;
  menu.style.left = `${Math.max(4, Math.min(at.x + 8, innerWidth - menu.offsetWidth - 4))}px`;
  menu.style.top = `${Math.max(4, fitsBelow ? at.y + 14 : at.y - 14 - menu.offsetHeight)}px`;
  menu.onkeydown = (event) => {
    const { key, shiftKey, target } = event;
    const movesCaret = target instanceof HTMLInputElement && /Left|Right/.test(key);
    const step = key === "Tab" ? (shiftKey ? -1 : 1) : STEPS[key];
    if (key === "Escape") closeMenu();
    if (!step || movesCaret) return;
    event.preventDefault();
    stops.at((stops.indexOf(target as HTMLElement) + step) % stops.length)?.focus();
  };
  stops[0]?.focus();
}

export function entry(label: string, choose: () => void): HTMLElement {
  return button(label, () => {
    closeMenu();
    choose();
  });
}

export function closeMenu(): void {
  const menu = byId("menu");
  const hadFocus = menu.contains(document.activeElement);
  menu.hidden = true;
  if (hadFocus && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function below({ left, bottom }: { left: number; bottom: number }): Point {
  return { x: left - 8, y: bottom - 10 };
}

document.addEventListener("pointerdown", ({ target }) => byId("menu").contains(target as Node) || closeMenu());
document.addEventListener(
  "click",
  ({ target }) => {
    const pressed = (target as Element).closest("button:not(#menu *)");
    if (pressed) here = below(pressed.getBoundingClientRect());
  },
  { capture: true },
);
