/** Sent to the browser to work a login form. They run in the page, so they can use nothing around them. */

export interface Fields {
  user?: HTMLInputElement;
  password?: HTMLInputElement;
  /** For a second factor. */
  code?: HTMLInputElement;
}

export function findFields(): Fields {
  const inputs = Array.from(document.querySelectorAll("input")).filter((input) => {
    const { width, height, right } = input.getBoundingClientRect();
    // A form in two steps may keep a tiny or transparent password field for password managers.
    const isVisible = input.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return isVisible && width > 4 && height > 4 && right > 0;
  });
  const hintsOf = (input: HTMLInputElement) => `${input.name} ${input.id} ${input.autocomplete} ${input.placeholder}`;
  const texts = inputs.filter(
    (input) => /^(?:text|email|tel)$/.test(input.type) && !input.readOnly && !/search|^q /i.test(hintsOf(input)),
  );
  const passwords = inputs.filter(({ type }) => type === "password");
  // A form for signing up, beside the one for logging in, asks for more.
  const strangeness = (input: HTMLInputElement) =>
    inputs.filter(({ form, type }) => form === input.form && /^(?:text|email|tel|password)$/.test(type)).length +
    (input.autocomplete === "new-password" ? 10 : 0) -
    (input.autocomplete === "current-password" ? 10 : 0);
  const [password] = passwords.sort((a, b) => strangeness(a) - strangeness(b));
  const code = inputs.find((input) => /one-time-code|\b(?:t?otp|2fa|mfa)\b/i.test(hintsOf(input)));
  if (password) {
    const above = texts.filter(
      (input) =>
        input.form === password.form && input.compareDocumentPosition(password) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return { password, user: above.findLast((input) => /username/.test(input.autocomplete)) ?? above.at(-1), code };
  }
  const alone = texts.filter((input) => !/newsletter|subscri/i.test(input.form?.outerHTML ?? hintsOf(input)));
  const user =
    alone.find((input) => /user|login|account|identifier/i.test(hintsOf(input))) ??
    alone.find((input) => input.type === "email" || /mail/i.test(hintsOf(input)));
  return { user, code };
}

/** Keystrokes go to whatever has the focus, which a frame of another origin can take. This reaches only the field. */
export function setValue(input: HTMLInputElement, value: string): void {
  input.focus();
  // Frameworks replace the field's own setter, and would take a value set through it for no change.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(input, value);
  for (const type of ["input", "keyup", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Presses the button that sends this field. False if there is none. */
export function pressSubmit(input: HTMLInputElement): boolean {
  const labelOf = (button: HTMLElement) =>
    `${button.textContent} ${button.getAttribute("value") ?? ""} ${button.ariaLabel ?? ""}`;
  const SENDS = /log ?[io]n|sign ?in|continue|next|submit|anmelden|weiter|connexion|connecter|entrar|acce[ds]|войти/i;
  const DOES_ELSE = /forgot|reset|show|hide|reveal|cancel|back|register|sign ?up|create|\bwith (?!password|e-?mail)/i;
  for (let box: Element | null = input.form ?? input.parentElement; box; box = input.form ? null : box.parentElement) {
    const buttons = Array.from(
      box.querySelectorAll<HTMLButtonElement>(
        "button, input:is([type=submit], [type=button], [type=image]), [role=button], a:is([href='#'], [onclick])",
      ),
    ).filter(
      (button) =>
        button.checkVisibility() &&
        input.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING &&
        !DOES_ELSE.test(labelOf(button)),
    );
    const button =
      buttons.find((each) => SENDS.test(labelOf(each))) ??
      buttons.find((each) => each.form && each.type === "submit") ??
      buttons.find((each) => /\p{L}/u.test(each.textContent || each.value || ""));
    if (button) {
      // Later, so that this call has returned when the page leaves.
      setTimeout(() => button.click());
      return true;
    }
  }
  return false;
}
