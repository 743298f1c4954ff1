// Requests whose failure a person is told about, and polling.

Lab.api = {
  // Returns the server's reply, or throws its reason. A body is form data, or else sent as JSON.
  async send(path, body) {
    const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const post = { method: "POST", ...(body instanceof FormData ? { body } : json) };
    const options = { signal: AbortSignal.timeout(60000), ...(body !== undefined && post) };
    const reply = await fetch(`${Lab.site.prefix}api/${path}`, options).catch(() => {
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
