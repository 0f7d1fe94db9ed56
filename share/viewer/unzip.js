/**
 * Runs the rest of the viewer, which a graph carries gzipped to keep the file small. It runs as one more inline script
 * with the same nonce, so a page's Content Security Policy needs no extra permission for it.
 * @param {string} base64 of the gzipped script
 */
export async function runZipped(base64) {
  const own = document.currentScript;
  if (!own) return;
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const text = new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).text();
  const script = document.createElementNS('http://www.w3.org/2000/svg', 'script');
  script.nonce = own.nonce;
  script.textContent = await text;
  own.after(script);
  script.remove();
}
