import { describe, expect, test } from "vitest";
import { isInward } from "../../src/sources/http/guard.ts";
import { makeHome } from "../support/home.ts";
import { ITEM } from "../support/watched-site.ts";
import { answer, listOf, startSite } from "../support/web.ts";

test.each(
  "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.255.255 192.168.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a00:1 2002:c0a8:1:: fd00::1 fe80::1 ff02::1".split(
    " ",
  ),
)("%s is inward", (address) => expect(isInward(address)).toBe(true));

test.each(
  "11.0.0.1 100.128.0.1 172.32.0.1 192.0.2.1 203.0.113.9 2001:db8::1 ::ffff:203.0.113.9 64:ff9b::cb00:7109".split(" "),
)("%s is not", (address) => expect(isInward(address)).toBe(false));

// The user writes 127.0.0.2, and content points to a server of ours on 127.0.0.1.
describe.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])("content cannot lead to %s", (host) => {
  async function sites() {
    const inner = await startSite({ "*": listOf("Private") });
    return {
      inner,
      target: `http://${host}:${inner.server.address().port}/`,
      outer: await startSite({}, { host: "127.0.0.2" }),
    };
  }

  test.each([
    ["a redirect", "", ITEM, (target) => answer(302, { location: target })],
    ["a next page", 'pages="2"', ITEM, (target) => `${listOf("A", "B")}<a rel="next" href="${target}">Next</a>`],
    ["a followed link", "", '<item css="li"><follow/></item>', (target) => listOf({ title: "A", link: target })],
  ])("by %s", async (_, attributes, item, page) => {
    const { inner, outer, target } = await sites();
    outer.pages["/"] = page(target);
    const home = makeHome(`<feed id="f"><web url="${outer.url}/" ${attributes}/>${item}</feed>`);
    expect(await home.refresh()).toContain("a private address");
    expect(inner.requests).toEqual([]);
  });
});

test("a connection that the user's own source opened is not lent to content", async () => {
  const inner = await startSite({ "*": listOf("Private") });
  const address = inner.url.replace("127.0.0.1", "localhost");
  await makeHome(`<feed id="f"><web url="${address}/mine"/>${ITEM}</feed>`).refresh();
  const outer = await startSite({ "/": answer(302, { location: `${address}/theirs` }) }, { host: "127.0.0.2" });
  await makeHome(`<feed id="f"><web url="${outer.url}/"/></feed>`).refresh();
  expect(inner.paths()).toEqual(["/mine"]);
});

test("through a proxy, the target's name is resolved and checked", async () => {
  const [inner, outer] = [await startSite(), await startSite({}, { host: "127.0.0.2" })];
  const proxy = await startSite({ "*": answer(302, { location: inner.url.replace("127.0.0.1", "localhost") }) });
  const home = makeHome(`<feed id="f"><web url="${outer.url}/"/></feed>`);
  const { stderr } = await home.cli("run", { env: { http_proxy: proxy.url, no_proxy: "", NO_PROXY: "" } });
  expect(stderr).toContain("a private address");
  expect(proxy.paths()).toEqual([`${outer.url}/`]);
});

test("only http and https are requested", async () => {
  const home = makeHome(undefined, { "page.html": listOf("Private") });
  const site = await startSite({ "/": answer(302, { location: `file://${home.root}/page.html` }) });
  home.define(`<feed id="f"><web url="${site.url}/"/></feed>`);
  expect(await home.refresh()).toContain("Only http and https");
});
