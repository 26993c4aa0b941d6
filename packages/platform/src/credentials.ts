/** Masks the user and password of any URL in a text that is about to be shown. */
export function hideCredentials(text: string): string {
  return text.replace(/(:\/+)\S*@/g, "$1***@").replace(/(password=)[^\s&"]+/gi, "$1***");
}
