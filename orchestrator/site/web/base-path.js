// Where the site is on its host.

/** Such as `/arena`, or empty at the root. The scripts are in its folder `assets`. */
export const BASE_PATH = new URL('..', import.meta.url).pathname.slice(0, -1);
