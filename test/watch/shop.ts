import { site, TERMS } from "../support/watching.ts";

export const linked = (...things) => `<script type="application/ld+json">${JSON.stringify(things)}</script>`;
export const offer = (price, stock = "InStock", more = {}) => ({
  "@type": "Offer",
  price,
  priceCurrency: "EUR",
  availability: `https://schema.org/${stock}`,
  ...more,
});
export const lamp = (offers, more = {}) => ({ "@type": "Product", name: "Desk lamp", offers, ...more });
export const shop = (head, text = "A lamp.") => site(`${head}<p>${text}</p>${TERMS}`, { title: "Desk lamp" });
export const shown = (html, offers = offer(49)) => shop(linked(lamp(offers)) + html);
