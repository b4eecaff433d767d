// Requests. Their addresses are relative, so each carries the launch's token.

export class Refusal extends Error {
  constructor(message, details = {}) {
    super(message);
    this.conflict = details.conflict ?? false;
    this.objections = details.objections ?? null;
  }
}

/** A GET, or with a body a POST. */
export async function ask(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, text;
  try {
    response = await fetch(`api/${path}`, options);
    text = await response.text();
  } catch {
    throw new Refusal("tagcorpus review does not answer. Is it still running?");
  }
  const answer = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : { error: text };
  if (!response.ok) throw new Refusal(answer.error, answer);
  return answer;
}

export const addressOf = (id) => `document?id=${encodeURIComponent(id)}`;
