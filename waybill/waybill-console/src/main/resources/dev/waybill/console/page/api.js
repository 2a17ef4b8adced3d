// Calls the API. Errors carry the server's own words.

// Not relative to the page: its address may hold credentials, which fetch refuses.
const base = location.origin + location.pathname.replace(/\/(index\.html)?$/, "") + "/api/";

async function call(path, options) {
  const response = await fetch(base + path, options);
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.detail ?? `The server answered ${response.status}.`);
  return body;
}

export const get = (path) => call(path);

export const session = await get("session");

export async function post(path, body) {
  const { headers } = await get("session");
  return call(path, { method: "POST", body, headers: { ...headers, "Content-Type": "application/octet-stream" } });
}
