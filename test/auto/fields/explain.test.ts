import { expect, test } from "vitest";
import { makeHome } from "../../support/home.ts";
import { list, SITE } from "./lists.ts";

test("--explain gives the features that chose each field that no pattern names", async () => {
  const home = makeHome();
  home.write("config/page.html", list("<div class=i><h2><a href=/p/{n}>TITLE</a></h2><time>{n} May 2024</time></div>"));
  home.define(
    `<feed id="f"><file path="page.html" url="${SITE}/"/><item css=".i"><field name="date" css="time"/></item></feed>`,
  );
  const { stdout } = await home.cli("preview f --explain");
  expect(stdout).toMatch(/inferred title: .*linked \+\d/);
  expect(stdout).toMatch(/inferred link: of the title \+\d.*around a heading/);
  expect(stdout).not.toContain("inferred date");
});
