/** How the published pages find each other. A feed's `path` is that of its files in feeds/, without their ending. */

export const partPath = (id: string, name: string) => `${id}/by/${name}`;

/** The copy that a feed's share address serves. */
export const sharedPath = (id: string) => `${id}/shared`;

/** The address of the page beside a feed's RSS file. */
export const pageBeside = (file = "") => file.replace(/xml$/, "html");

/** What leads from a feed's page up to feeds/. */
export const rootFrom = (path: string) => "../".repeat(path.split("/").length - 1);

/** A feed's anchor on the index. Without the prefix it could clash with a notice's. */
export const feedAnchor = (id: string) => `feed-${id}`;
