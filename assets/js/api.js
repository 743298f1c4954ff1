// Requests to this server, and polling.

// A request under the path prefix. A body makes it a POST: of form data, or else of JSON.
Lab.request = (path, body, patience = 5000) => {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const post = { method: "POST", ...(body instanceof FormData ? { body } : json) };
  const options = { signal: AbortSignal.timeout(patience), ...(body != null && post) };
  return fetch(Lab.site.prefix + path, options);
};

Lab.api = {
  // Returns the server's reply, or throws a reason that a person can be told.
  async send(path, body) {
    const reply = await Lab.request(`api/${path}`, body, 60000).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    if (reply.ok) return reply;
    const explained = reply.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(explained ? await reply.text() : `The server failed with error ${reply.status}.`);
  },

  async json(path, body) {
    return (await this.send(path, body)).json();
  },

  // Calls `work` now, and again after as many milliseconds as it returns, while `wanted()`.
  // Returns a function that calls it early. Calls never overlap, so replies keep their order.
  poll(wanted, work) {
    let [timer, queue] = [null, Promise.resolve()];
    const turn = async () => {
      clearTimeout(timer);
      if (!wanted()) return;
      const started = performance.now();
      const rest = await work();
      // A server that answers slowly is asked less often.
      const patience = Math.min(5 * (performance.now() - started), 5000);
      if (rest) timer = setTimeout(again, Math.max(rest, patience));
    };
    const again = () => (queue = queue.then(turn));
    again();
    return again;
  },
};
