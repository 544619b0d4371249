import { CookieJar } from "tough-cookie";
import { afterAll, describe, expect, test } from "vitest";
import { closeBrowser } from "../../src/sources/browser/chromium.ts";
import { logInRendered } from "../../src/sources/browser/login.ts";
import { render } from "../../src/sources/browser/render.ts";
import { LoginRefused } from "../../src/sources/failures.ts";
import { lacks } from "../support/tools.ts";
import { answer, startSite } from "../support/web.ts";

const PASSWORD = "tide & gull/42";
/** How long a page may take to change, in milliseconds. */
const PATIENCE = 1200;
const FIELDS = '<input name="user"><input type="password" name="password">';
const form = (action = "/session") => `<form method="post" action="${action}">${FIELDS}<button>Log in</button></form>`;
const SEND = `fetch("/session", { method: "POST", body: new URLSearchParams({ user: name, password: document.querySelector("[type=password]").value }) }).then(() => document.body.innerHTML = "Welcome")`;
const COOKIES = ["sid=1; Path=/members; HttpOnly; Max-Age=3600", "safe=2; Path=/; Secure"];

async function club(page, routes = {}) {
  const site = await startSite({
    "/login": page,
    "/session": (request, response, body) => {
      const { user, password } = Object.fromEntries(new URLSearchParams(body));
      if (user === "me" && password === PASSWORD)
        return answer(302, { location: "/home", "set-cookie": COOKIES })(request, response);
      site.pages["/again"] = (_, once) => {
        site.pages["/again"] = form();
        once.setHeader("content-type", "text/html").end(`<p class="error">${password} is wrong</p>${form()}`);
      };
      answer(302, { location: "/again" })(request, response);
    },
    "/home": "Welcome",
    ...routes,
  });
  const session = { home: new URL(site.url), headers: {}, cookies: new CookieJar() };
  const logIn = (password = PASSWORD) =>
    logInRendered({ url: `${site.url}/login`, user: "me", password }, session, PATIENCE);
  const show = async (script) =>
    (
      await render({ kind: "html", url: `${site.url}/`, text: `<body><script>${script}</script>` }, session, {
        wait: "p",
      })
    ).document.text;
  return { site, session, logIn, show };
}

describe.skipIf(lacks("chromium"))("logging in with Chromium", { timeout: 90_000 }, () => {
  afterAll(closeBrowser);

  test.each([
    [
      "fields that a script builds, without a form",
      `<body><script>setTimeout(() => { document.body.innerHTML = '${FIELDS}<button>Show</button><button id="go">Sign in</button>';
        go.onclick = () => { name = document.querySelector("input").value; ${SEND} } }, 300)</script>`,
    ],
    [
      "two steps",
      `<input type="email"><button id="go">Next</button><script>go.onclick = () => { name = document.querySelector("input").value;
        document.body.innerHTML = '<input type="password"><button id="go">Los</button>'; go.onclick = () => ${SEND} }</script>`,
    ],
  ])("%s", async (_, page) => {
    const { site, session, logIn } = await club(page);
    await logIn();
    const [sid, safe] = session.cookies.getCookiesSync(`${site.url}/members/`);
    expect(sid).toMatchObject({ key: "sid", path: "/members", httpOnly: true, hostOnly: true, secure: false });
    expect(sid.TTL() / 3_600_000).toBeCloseTo(1, 1);
    expect(safe).toMatchObject({ key: "safe", secure: true, expires: "Infinity" });
  });

  test("a form beside one for signing up gives a later render the cookies of other paths, hidden from scripts", async () => {
    const who = (request, response) => response.end(request.headers.cookie);
    const { logIn, show } = await club(`<form>${FIELDS}<input type="password"></form>${form()}`, {
      "/members/who": who,
    });
    await logIn();
    const script = `fetch("/members/who").then((r) => r.text()).then((t) => document.body.innerHTML = "<p>" + t + "|" + document.cookie)`;
    expect(await show(script)).toContain("<p>sid=1; safe=2|safe=2</p>");
  });

  test("a token in localStorage reaches a later render", async () => {
    const { logIn, show } = await club(
      `${FIELDS}<button onclick="localStorage.token = 't'; document.body.innerHTML = 'In'">Log in</button>`,
    );
    await logIn();
    expect(await show('document.body.innerHTML = "<p>" + localStorage.token')).toContain("<p>t</p>");
  });

  test("a refusal quotes the page, but not the password", async () => {
    const error = await (await club(form())).logIn("not the one").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(LoginRefused);
    expect(error.message).toContain('refused the login: "*** is wrong"');
  });

  test("a server's trouble is no refusal", async () => {
    const { logIn } = await club(form(), { "/session": answer(500, { "content-type": "text/html" }, form()) });
    const error = await logIn().catch((thrown) => thrown);
    expect([error instanceof LoginRefused, error.message]).toEqual([false, expect.stringContaining("answered 500")]);
  });

  test.each([
    ["the form's action", (url) => [form(url)], "sends the password to"],
    ["a frame", (url) => [`<iframe src="${url}"></iframe>`], "the login form is at"],
    ["a redirect to the form", (url) => [answer(302, { location: url })], "the login form is at"],
    ["a redirect of the body", (url) => [form(), { "/session": answer(307, { location: url }) }], "refused"],
  ])("the password does not reach another origin by %s", async (_, make, message) => {
    const other = await startSite({ "*": `${form()}<script>oninput = () => fetch("/typed")</script>` });
    const { logIn } = await club(...make(other.url));
    await expect(logIn()).rejects.toThrow(message);
    expect(other.requests.filter(({ path, body }) => path !== "/" || body)).toEqual([]);
  });
});
