import { button, type Content, make } from "./dom.ts";

interface Answer {
  label: string;
  className?: string;
}

/**
 * Asks over the page, and gives the answer, or none for Cancel and Escape. Cancel has the focus unless the question has
 * fields, so that a stray Enter changes nothing. An answer waits for the fields that are required.
 */
export function askInDialog(heading: string, content: Content[], answers: Answer[]): Promise<Answer | undefined> {
  const cancel = button(answers.length > 0 ? "Cancel" : "Close", () => dialog.close());
  const buttons = answers.map(({ label, className = "" }, index) =>
    make("button", { value: String(index + 1), className }, label),
  );
  const form = make(
    "form",
    { method: "dialog" },
    make("h2", {}, heading),
    make("div", {}, ...content),
    make("footer", {}, cancel, ...buttons),
  );
  const dialog = make("dialog", { ariaLabel: heading }, form);
  document.body.append(dialog);
  dialog.showModal();
  (form.querySelector("input") ?? cancel).focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(answers[Number(dialog.returnValue) - 1]);
    };
  });
}
