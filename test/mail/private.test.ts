import { hash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { withoutAddresses } from "../../src/mail/issue.ts";
import { mustNotRequest } from "../../src/mail/privacy/private-links.ts";
import { FOOTER, htmlIssue, NEWS, READER, textIssue, tracked } from "./mails.ts";

const BODY = NEWS.map(([, text]) => `<p>${text}</p>`).join("");
const SECRET = tracked("secret");
const secret = (label: string) => `<a href="${SECRET}">${label}</a>`;
const base64 = (text: string | Buffer) => Buffer.from(text).toString("base64url");
const published = (link: string) => htmlIssue(BODY).tidy({ link }).link;

describe("the reader's own links", () => {
  test.for([
    secret("Unsubscribe"),
    secret("Unsubscribe from The Harbour Post"),
    secret("Manage your preferences"),
    secret("Update profile"),
    secret("Unsubscribe anytime"),
    secret("Subscription management"),
    secret("Click here if you no longer wish to hear from us"),
    secret("Ihre Kontaktdaten ändern"),
    secret("Email settings"),
    secret("Log in"),
    secret("Forward to a friend"),
    secret("Read online"),
    secret("why did I get this?"),
    secret('<img src="https://example.com/b.png" width="120" alt="Unsubscribe">'),
    `To unsubscribe, click ${secret("here")}.`,
    `${secret("Click here")} if you no longer wish to receive these emails.`,
    `Don't want these emails? ${secret("Let us know")}.`,
    `If you would rather not hear from us again, you can ${secret("opt out")} at any time.`,
    `To stop receiving this newsletter, visit:<br>${SECRET}`,
    `Your unique referral link: ${secret(SECRET)}`,
    `How did you like this issue?<br>${secret("Loved it")} ${secret("So-so")}`,
    `Wenn Sie diese E-Mail nicht mehr erhalten möchten, klicken Sie ${secret("hier")}.`,
    secret("Newsletter abbestellen"),
    `Pour vous désabonner, ${secret("cliquez ici")}.`,
    `Si no deseas recibir estos correos, haz clic ${secret("aquí")}.`,
    secret("Darse de baja"),
    `Wil je deze nieuwsbrief niet meer ontvangen? Klik ${secret("hier")}.`,
    secret("Afmelden"),
    `Too many emails? ${secret("Hear from us on Sundays")}`,
    secret("Switch to weekly"),
    `Want to ${secret("stop hearing")}? no hard feelings`,
    secret("Add to your podcast app"),
    `You have 0 referrals. Copy and paste this link to others: ${secret(SECRET)}`,
    `Still want us? ${secret("Confirm your subscription")}`,
    `Rate this issue: ${secret("Good")} ${secret("Bad")}`,
  ])("go, wherever they stand: %s", (notice) => {
    for (const html of [`<p>${notice}</p>${BODY}${BODY}`, `${BODY}<p>${notice}</p>`]) {
      const issue = htmlIssue(html);
      expect(issue.html).not.toContain(SECRET);
      expect(issue.html).toContain(BODY);
      expect(issue.tidy({ title: `See ${SECRET}`, link: SECRET, description: secret("this") })).toEqual({
        title: "See",
        description: "<p>this</p>",
      });
    }
  });

  test("go when only List-Unsubscribe, or their place in the small print, gives them away", () => {
    expect(htmlIssue(`<p>${secret("Had enough")}</p>${BODY}`, { unsubscribe: [SECRET] }).html).not.toContain(SECRET);
    expect(htmlIssue(`${BODY}${FOOTER}${secret("Your corner")}`).html).not.toContain(SECRET);
  });

  test.for([
    "https://example.com/",
    "https://example.com/the-harbour-post/goodbye",
    "//example.com/x",
    "www.example.com/x",
  ])("go by their label alone, with all that has their target: %s", (href) => {
    const others = `<a href="${href}?utm_source=top">Enough</a><a href="${href}"><img src="https://example.net/b.png"></a>`;
    const { html } = htmlIssue(`<p>${others}</p><p><a href="${href}">Unsubscribe</a> or read on.</p>${BODY}${BODY}`);
    expect(html).not.toContain("href");
    expect(html).toContain(BODY);
  });

  test("go from the small print where they share a key of letters with the link to leave", () => {
    const link = (end: string, label: string) =>
      `<p><a href="https://m.example.com/go-kolabimu-${end}">${label}</a></p>`;
    expect(htmlIssue(BODY + link("a", "Unsubscribe") + link("b", "Your corner")).html).toBe(BODY);
  });

  test("go from the small print when in doubt, where plain links stay", () => {
    const link = (path: string, label: string) => `<a href="https://example.com/${path}">${label}</a>`;
    const bar = [link("d?x=a6&s=rJ", "Your corner"), link("about", "About"), link("me", "Topics and frequency")];
    expect(htmlIssue(`${BODY}<p>© 2025 Allotment Notes</p><p>${bar.join(" | ")}</p>`).html).toBe(
      `${BODY}<p>© 2025 Allotment Notes</p><p>${bar[1]}</p>`,
    );
  });

  test.for([
    `<p>Follow us:</p><p><a href="${tracked(1)}"><img src="https://example.com/f.png" width="24"></a></p>`,
    `<h3>How was today's issue?</h3><p>One tap is enough.</p><p>${secret("Good")}</p><p>${secret("Bad")}</p>`,
    `<p>${secret("Unsubscribe")} / ${secret("Preferences")}</p>`,
  ])("leave nothing behind: %s", (row) => {
    expect(htmlIssue(BODY + row + BODY).html).toBe(BODY + BODY);
  });

  test("go where they are an address to write to", () => {
    expect(textIssue("Write to leave-48213-77a@example.com or to editor@example.com").html).toBe(
      "<p>Write to [hidden] or to editor@example.com</p>",
    );
  });

  test.for(["club-leave+Zebra@example.com", "u+k3y9x2@example.com"])("go where they are %s", (address) => {
    expect(textIssue(`To unsubscribe, write to ${address}`).html).not.toContain("@");
  });

  test.for(["'", "’"])("go where the words about them have the apostrophe %s", (apostrophe) => {
    const { tidy } = textIssue("Frost is coming.");
    const words = `If you don${apostrophe}t want these, write to`;
    expect(tidy({ title: `${words} u+k3y9x2@example.com` }).title).toBe(`${words} [hidden]`);
  });

  test("go from a poll or the small print, however short their keys", () => {
    const short = (key: number, label: string) => `<a href="https://example.com/c/KEY${key}">${label}</a>`;
    const poll = `<h3>Poll: tea or coffee?</h3><p>One tap is enough.</p><p>${short(1, "Tea")} ${short(2, "Coffee")}</p>`;
    const aside = `<p style="font-size:11px">Made for you. ${short(3, "Had enough?")}</p>`;
    expect(htmlIssue(poll + BODY + aside).html).not.toContain("KEY");
  });

  test("go from the footnotes of plain text", () => {
    const text = `View online [3]\n\nRead the plan [1].\n\nYou can unsubscribe [2] at any time.\n\n[1] https://example.com/plan\n[2] ${SECRET}\n[3] ${tracked(3)}`;
    expect(textIssue(text).html).toBe('<p>Read the plan <a href="https://example.com/plan">[1]</a>.</p>');
  });

  test.for([
    `<a href="${tracked(1)}">How to unsubscribe from anything</a>`,
    `<a href="${tracked(1)}">Unsubscribe links are broken, a study finds</a>`,
    `<a href="${tracked(1)}">Login security for small shops</a>`,
    `<a href="${tracked(1)}">Manage Kubernetes settings</a>`,
    `Mail programs now let you unsubscribe in one step. Read more <a href="${tracked(1)}">here</a>.`,
    `We wrote about how to opt out of tracking <a href="${tracked(1)}">here</a>.`,
    '<a href="https://example.com/blog/how-to-unsubscribe">A guide</a>',
    '<a href="https://example.com/opt-out-of-face-scans-at-airports">Opt out of face scans at airports</a>',
    '<a href="https://example.com/wiki/Login">History</a>',
  ])("are not confused with %s", (editorial) => {
    expect(htmlIssue(`${BODY}<p>${editorial}</p>${FOOTER}`).html).toContain(editorial);
  });

  test("stay whole where they confirm a new subscription", () => {
    const link = `https://example.com/subscribe/confirm?email=${READER}&token=a1b2c3d4e5`;
    const html = `<p>Hello ${READER}</p><a href="${link}">Yes, subscribe me to this list</a><p>Or open ${link}</p>${secret("Unsubscribe")}`;
    const issue = htmlIssue(html, { subject: "Please confirm your subscription" });
    const written = link.replace("&", "&amp;");
    const expected = `<p>Hello [hidden]</p><p><a href="${written}">Yes, subscribe me to this list</a></p><p>Or open <a href="${written}">${written}</a></p>`;
    expect(issue.html).toBe(expected);
    expect(issue.tidy({ link, description: `${expected} ` })).toEqual({ link, description: expected });
  });

  test.for([`${BODY}<p>Please`, "<p>Still want us?"])("do not stay where they renew a subscription", (start) => {
    const link = `<a href="https://example.com/again?who=${READER}&key=a1b2c3d4e5">Confirm your subscription</a>`;
    expect(htmlIssue(`${start} ${link}</p>`).html).not.toContain("href");
  });

  test("do not stay where they confirm a login", () => {
    const html = `<p>Your newsletter account</p>${secret("Sign in to your account")}<a href="https://example.com/verify?token=a1b2c3d4e5">Verify this login</a>`;
    expect(htmlIssue(html, { subject: "Verify your login" }).html).not.toContain("href");
  });
});

describe("a link", () => {
  const target = "https://example.net/a/b?id=42&t=abc";
  const encoded = encodeURIComponent(target);
  test.for([
    target,
    `https://example.com/r?url=${encoded}&sig=1`,
    `https://example.com/r?url=${encodeURIComponent(`https://go.example.com/?u=${encoded}`)}`,
    `https://example.com/L0/${encoded}/1/a1b2c3d4`,
    `https://example.com/c/1.2/${base64(target)}/a1b2c3d4`,
    `https://example.com/redirect/${base64(JSON.stringify({ e: target, u: 7 }))}.c2lnbmF0dXJl`,
    `https://example.com/track/click?p=${base64(JSON.stringify({ p: JSON.stringify({ url: target }) }))}`,
    `https://example.com/c/${base64(deflateSync(`r=${READER}&l=${encoded}`))}`,
    "https://example.com/nb2hi4dthixs6zlymfwxa3dffzxgk5bpmexwep3jmq6timrgoq6wcytd",
    `https://click.example.com/2s/${encoded.replace("https%3A%2F%2F", "")}/a1b2`,
    `https://guard.example.com/v3/__${target}__;!!a1b2$`,
    `https://example.com/r?url=${encodeURIComponent(`${target}&email=${READER}&utm_source=mail&token=a.b.c&r=d8f2k`)}`,
    `${target}&who=${base64(READER)}&mc_eid=a1b2c3d4e5&ref=Pq8dY2x5ju`,
  ])("leads straight to its target: %s", (link) => {
    expect(published(link)).toBe(target);
  });

  test.for([
    "https://list.example.com/track/click?u=a1b2c3d4e5&id=f6a7b8c9d0&e=0a1b2c3d4e",
    "https://archive.example.org/web/2020/https://example.net/",
    `https://example.com/translate?u=${encoded}`,
    "https://example.net/feed/podcast/7.rss",
    "https://example.com/profile/did:plc:a1b2c3d4e5f6/post/3k2a9z8y7x6w",
  ])("stays as it is: %s", (link) => {
    expect(published(link)).toBe(link);
  });

  test.for([
    `https://example.com/c/${base64("https://example.net/unsubscribe?id=1")}`,
    `https://example.com/for/${encodeURIComponent(READER)}/offer`,
    `mailto:?body=${READER} shares this`,
    "https://example.com/feed/private/Zebra.rss",
    "https://example.com/rss/show?auth=Zebra",
  ])("is removed: %s", (link) => {
    expect(published(link)).toBeUndefined();
  });

  const signed = `${base64('{"alg":"HS256"}')}.${base64('{"user_id":7}')}.c2lnbmF0dXJl`;
  test.for([
    [`https://example.net/app-link/post?post_id=2&utm_source=x&r=R&token=${signed}`, "?post_id=2"],
    [`https://example.net/a?t=${signed}`, ""],
    [`https://example.net/doc/7?token=${signed}`, ""],
    ["https://example.net/doc/7?token=share123", ""],
    ["https://example.net/news/7?token=share123", ""],
    ["https://example.net/subscribe?ref=Zebra", ""],
    ["https://example.net/a?_bhlid=1", ""],
    [`https://example.net/c?h=${hash("md5", READER)}&mkt_tok=T`, ""],
    [`https://example.net/c/a1b2c3d4e5?h=${hash("md5", READER)}&mkt_tok=T&id=4`, "?id=4"],
  ] as const)("loses what identifies the reader: %s", ([link, query]) => {
    expect(published(link)).toBe(link.replace(/\?.*/, query));
  });

  test("loses a key that the reader's own links have too", () => {
    const issue = htmlIssue(BODY, { unsubscribe: ["https://mail.example.com/u/9f8e7d6c5b4a"] });
    expect(issue.tidy({ link: `${target}&x=9f8e7d6c5b4a` })).toEqual({ link: target });
  });
});

test.for([
  '<img src="https://example.com/a.gif" width="1" height="1">',
  '<img src="https://example.com/a.png" style="width:1px !important">',
  '<img src="https://example.com/wf/open?upn=a1b2c3d4">',
  '<img src="https://mail.example.com/i/9f8e7d6c5b4a/a.gif">',
  '<img src="https://other.example.com/e/Zk3x9Qw7Lm2p">',
  `<img src="https://example.com/ad.jpg?m=${hash("md5", READER)}" width="600">`,
])("a tracking image goes: %s", (image) => {
  const unsubscribe = ["https://mail.example.com/u/9f8e7d6c5b4a"];
  const issue = htmlIssue(BODY + image, { unsubscribe });
  expect(issue.html).toBe(BODY);
  expect(issue.tidy({ image: image.split('"')[1] })).toEqual({});
});

test.for([
  READER.toUpperCase(),
  encodeURIComponent(encodeURIComponent(READER)),
  READER.replace("@", "="),
  READER.replace("@", " [at] "),
  base64(`to ${READER}`),
  base64(`{"email":"${READER}"}`),
  Buffer.from(READER).toString("hex"),
  hash("sha256", READER),
])("the reader's address is hidden as %s", (written) => {
  const fields = { title: `For ${written} only`, category: [written] };
  const hidden = { title: "For [hidden] only", category: ["[hidden]"] };
  expect(htmlIssue("").tidy(fields)).toEqual(hidden);
  expect(withoutAddresses(fields, [READER])).toEqual(hidden);
});

test("the reader's address is hidden where markup breaks it up", () => {
  expect(htmlIssue("<p>For <b>pat.reader</b>&#64;exam&#8203;ple<span>.org</span></p>").html).toBe(
    "<p>For [hidden]</p>",
  );
});

test.for([
  ["?subscriber_id=9f8e7d6c5b4a&w=600&utm_source=mail", "?w=600"],
  ["?text=Pat+Reading&w=600", "?w=600"],
  ["?alt=media&token=a1b2c3d4-e5f6", "?alt=media&token=a1b2c3d4-e5f6"],
  ["?utm_source=mail&w=600&s=a1b2c3d4e5f6", "?utm_source=mail&w=600&s=a1b2c3d4e5f6"],
  ["?subscriber_id=9f8e7d6c5b4a&sig=a1b2c3d4e5f6", undefined],
])("a picture's URL tells nothing of the reader, and keeps a signature whole: %s", ([query, left]) => {
  const picture = "https://example.net/beds.jpg";
  const issue = htmlIssue(`<img src="${picture}${query}" width="600">`, { recipientNames: ["Pat Reading"] });
  expect(issue.tidy({ image: picture + query }).image).toBe(left && picture + left);
  expect(/src="(.*?)"/.exec(issue.html)?.[1]?.replaceAll("&amp;", "&")).toBe(left && picture + left);
});

describe("mustNotRequest", () => {
  test.for([
    "https://example.com/unsubscribe",
    "https://unsubscribe.example.com/x",
    "https://example.com/blog/unsubscribe/a1b2c3d4e5",
    "https://example.com/lists/?p=unsubscribe&uid=4",
    "https://example.com/opt-out.php?id=4",
    "https://example.com/action/disable_email?token=x",
    "https://example.com/edit_subscription/a1b2c3d4e5",
    "https://example.com/profile?u=a1b2c3d4e5&e=f6a7b8c9d0",
    "https://example.com/account/login",
    "https://example.com/members/?token=x&action=signin",
    "https://example.com/subscribe/confirm?u=4",
    "https://example.com/newsletter/abmelden?id=4",
    "https://example.com/r?url=https%3A%2F%2Fexample.net%2Fpreferences",
  ])("refuses %s", (url) => expect(mustNotRequest(url)).toBe(true));

  test.for([
    "https://example.com/2024/how-to-unsubscribe-from-spam",
    "https://example.com/login-security-basics",
    "https://example.com/docs/preferences",
    "https://example.com/senate-to-confirm-judge?id=a1b2c3d4e5",
    "https://example.com/profile.php?id=1000123456",
    "https://example.com/unsubstantiated",
    tracked(1),
  ])("allows %s", (url) => expect(mustNotRequest(url)).toBe(false));
});
