"""A tab of WebKit or Firefox, driven with real clicks and keys, by the names that it shows."""

from tests.support.processes import wait_until

ENTER = "\ue007"

# Returns the first control in use whose label or text holds a name, an exact match first.
NAMED = """
const named = (name) => {
  const nameOf = (one) => (one.getAttribute("aria-label")
    ?? document.getElementById(one.getAttribute("aria-labelledby"))?.textContent
    ?? one.labels?.[0]?.textContent ?? one.textContent).trim();
  const within = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
  const found = [...within.querySelectorAll("a, button, input, textarea, select, [role]")]
    .filter((one) => one.getClientRects().length && !one.disabled && nameOf(one).includes(name));
  return found.find((one) => nameOf(one) === name)
    ?? found.find((one) => nameOf(one).startsWith(name)) ?? found[0];
};
"""
# Returns a point of a control, given as shares of its box, once nothing lies over it.
SPOT = """
const [name, across, down] = arguments, control = named(name);
control?.scrollIntoView({block: "center"});
const box = control?.getBoundingClientRect();
const spot = box && [box.x + across * box.width, box.y + down * box.height].map(Math.round);
return spot && control.contains(document.elementFromPoint(...spot)) && spot;
"""
NOTE_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));
"""


class Tab:
    def __init__(self, send):
        self.send, self._errors = send, []
        send("window/rect", width=1440, height=1000)

    def run(self, script, *arguments):
        return self.send("execute/sync", script=NAMED + script, args=arguments)

    def wait_for(self, expression, *arguments):
        return wait_until(lambda: self.run(f"return {expression}", *arguments))

    def wait_for_status(self, start):
        self.wait_for(
            "document.querySelector('[role=status]')?.textContent.startsWith(arguments[0])", start
        )

    def take_errors(self):
        """Return what was thrown since the last call, on pages that had loaded."""
        found, self._errors = self._errors + self.run("return window.errors?.splice(0) ?? []"), []
        return found

    def goto(self, url):
        self._errors = self.take_errors()
        self.send("url", url=url)
        self.run(NOTE_ERRORS)

    def click(self, name, across=0.5, down=0.5):
        x, y = wait_until(lambda: self.run(SPOT, name, across, down))
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y, "duration": 0}, *presses])

    def type(self, name, text):
        """Replace a box's text, key by key."""
        self.click(name)
        self.run("named(arguments[0]).select()", name)
        self._act(
            "key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        )

    def _act(self, device, actions):
        self.send("actions", actions=[{"type": device, "id": device, "actions": actions}])
