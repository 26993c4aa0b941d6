// Scripts are served from ROOT/console/assets, so this holds below any prefix and by any host name.

/** The gateway, with no trailing slash. */
export const ROOT_URL: string = new URL("../..", import.meta.url).href.slice(0, -1);
export const CONSOLE_URL: string = `${ROOT_URL}/console`;
export const ICON_URL: string = `${CONSOLE_URL}/assets/icon.svg`;
