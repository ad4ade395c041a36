// Calls to the server. A failure is an Error whose message can be shown as it is.

/** Move a token out of the address, where it could be copied along with a link. */
export function takeToken() {
  const given = /^#token=(.+)/.exec(location.hash);
  if (!given) return;
  sessionStorage.setItem("token", given[1]);
  history.replaceState(null, "", location.pathname);
}

export async function request(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body !== undefined && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`api/${path}`, { method, headers, body }).catch(() => {
    throw new Error("The server does not answer. Check that Suchlike is still running.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const error = new Error(detail ?? `The server failed with status ${response.status}.`);
  throw Object.assign(error, { isConflict: response.status === 409 });
}

export async function api(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const pathOf = (...parts) => parts.map(encodeURIComponent).join("/");
