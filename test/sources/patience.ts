import { vi } from "vitest";
import * as rendering from "../../src/sources/browser/render.ts";

/** Waits only a second for a rendered page to change, since ours do so at once. */
export function shortenPatience() {
  const { render } = rendering;
  vi.spyOn(rendering, "render").mockImplementation((page, session, options) =>
    render(page, session, { patience: 1000, ...options }),
  );
}
