// The address bar and the pages. The server lays a page out from its whole address.

Lab.set = (id, data) => dash_clientside.set_props(id, { data });

// Writing the same text again would make a screen reader repeat it.
Lab.write = (element, text) => {
  if (element.textContent !== text) element.textContent = text;
};

// Calls back once Dash has put an element on the page: a store's callback can run before that.
// It gives up when the visit ends, and does not mistake the last visit's element for this one's.
Lab.whenShown = (id, use, visit = Lab.address.visit) => {
  if (visit !== Lab.address.visit) return;
  const element = document.querySelector(`[data-visit="${visit}"] #${id}`);
  if (element) use(element);
  else requestAnimationFrame(() => Lab.whenShown(id, use, visit));
};

Lab.address = {
  // Each opening of an address is a visit, and its layout carries this token.
  visit: Lab.token(),

  // A layout stays until the next one comes, and its callbacks may still be called meanwhile.
  left() {
    return dash_component_api.getLayout("page").props.children?.props["data-visit"] !== this.visit;
  },

  // How this tab shows a run. These fields are no part of the run itself.
  options() {
    const query = [...new URLSearchParams(location.search)];
    return Object.fromEntries(query.filter(([key]) => ["embed", "present", "follow"].includes(key)));
  },

  // This page's address for a run's link, which may end in a fragment.
  of(link, options = this.options()) {
    const [query, fragment] = link.split("#");
    const extra = Object.entries(options).filter(([, value]) => value);
    const search = [query, new URLSearchParams(extra).toString()].filter(Boolean).join("&");
    return location.pathname + (search && `?${search}`) + (fragment ? `#${fragment}` : "");
  },

  current: () => location.pathname + location.search + location.hash,

  hold(link, { push }) {
    const address = this.of(link);
    if (address !== this.current()) history[push ? "pushState" : "replaceState"](null, "", address);
  },

  setOption(name, value) {
    const link = location.search.slice(1).replace(/(^|&)(embed|present|follow)=[^&]*/g, "");
    const options = { ...this.options(), [name]: value };
    history.replaceState(null, "", this.of(link + location.hash, options));
    Lab.applyMode();
  },

  // Show another address of this site without loading the scripts again.
  go(address, { push = true } = {}) {
    history[push ? "pushState" : "replaceState"](null, "", address);
    if (push) scrollTo(0, 0);
    this.open();
  },

  open() {
    this.visit = Lab.token();
    Lab.emit("leave");
    Lab.applyMode();
    Lab.set("address", { address: this.current(), visit: this.visit });
  },
};

addEventListener("popstate", () => Lab.address.open());

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-page]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  Lab.address.go(link.href);
});

// A link to a fragment would overwrite a long game, which lives there.
Lab.actions.skip = () => document.getElementById("page").focus();

dash_clientside.shell = {
  begin(site) {
    Lab.site = site;
    return { address: Lab.address.current(), visit: Lab.address.visit };
  },

  name(title) {
    if (title) document.title = title;
  },
};
