"""`regretlab`, with Windows' server, its cap on select() and a careless registry."""

import mimetypes
import select

from components.server import serve
from regretlab import cli


def capped_select(readers, writers, others, timeout):
    """Windows caps the number of sockets. Linux caps their numbers, so this is built on poll()."""
    if max(len(readers), len(writers), len(others)) > 512:
        raise ValueError("too many file descriptors in select()")
    poll, reading, writing = select.poll(), set(readers), set(writers)
    for one in reading | writing:
        poll.register(one, select.POLLIN * (one in reading) | select.POLLOUT * (one in writing))
    events = poll.poll(1000 * timeout)
    readable = [one for one, event in events if event & ~select.POLLOUT and one in reading]
    return readable, [one for one, event in events if event & select.POLLOUT], []


if __name__ == "__main__":
    select.select, serve.WINDOWS = capped_select, True
    for ending in (".js", ".css"):
        mimetypes.add_type("text/plain", ending)
    cli.main()
