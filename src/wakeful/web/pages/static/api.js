// Calls the API with the session's cookie. A problem becomes an error whose message a person can read.

export async function call(request, body) {
  const [method, path] = request.split(" ");
  const sent = body instanceof File ? body : JSON.stringify(body);
  const response = await fetch(`/api/v1${path}`, { method, body: sent }).catch(() => {
    throw new Error("Wakeful cannot be reached. Check that it is running, and try again.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const message = answer?.message ?? answer?.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { field: answer?.field });
}
