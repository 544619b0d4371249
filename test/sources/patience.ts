import { vi } from "vitest";
import * as rendering from "../../src/sources/browser/render.ts";

/** How long a rendered page may take to change, in milliseconds. Ours do so at once. */
export const PATIENCE = 1000;

export function shortenPatience() {
  const { render } = rendering;
  vi.spyOn(rendering, "render").mockImplementation((page, session, options) =>
    render(page, session, { patience: PATIENCE, ...options }),
  );
}
