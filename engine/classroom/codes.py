"""The code that admits a student to a class, and the limit on wrong ones."""

import re
import secrets
import time
import unicodedata

from ..inputs import InputError
from ..runs.database import Database

# No vowels, so no words, and nothing that looks like something else from the back of a hall.
ALPHABET = "BCDFGHJKMNPQRSTVWXZ2346789"
LENGTH = 8
# Wrong codes in a minute. A whole class may share one address, and all of it may mistype.
MOST_FROM_BROWSER, MOST_FROM_ADDRESS = 20, 2000


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(typed: str) -> str:
    """Read a code as it is typed from a screen, or from a pasted join link.

    >>> read_code(" ktrm-4wxp "), read_code("http://lab.example/class?join=KTRM4WXP&fbclid=1")
    ('KTRM4WXP', 'KTRM4WXP')
    """
    text = unicodedata.normalize("NFKC", typed[:500])
    if linked := re.search(r"(?:join|code)=(\w+)", text):
        text = linked[1]
    code = re.sub(r"[\W_]", "", text).upper()
    if len(code) != LENGTH:
        raise InputError(f"A class's code has {LENGTH} letters and digits.", "code")
    return code


def spaced(code: str) -> str:
    return f"{code[: LENGTH // 2]} {code[LENGTH // 2 :]}"


def check_guess(database: Database, code: str, browser: str, address: str) -> None:
    """Refuse a code that no class has. Past a limit, refuse right and wrong ones alike."""
    minute = int(time.time() // 60)
    query = "SELECT who, count FROM wrong_codes WHERE who IN (?, ?) AND minute = ?"
    counts = dict(map(tuple, database.rows(query, browser, address, minute)))
    if counts.get(browser, 0) >= MOST_FROM_BROWSER or counts.get(address, 0) >= MOST_FROM_ADDRESS:
        raise InputError("Too many wrong codes have been tried. Wait a minute.", "code")
    if database.row("SELECT 1 FROM matches WHERE code = ? AND solo IS NULL", code):
        return
    with database.transaction() as store:
        store.execute("DELETE FROM wrong_codes WHERE minute < ?", (minute,))
        store.executemany(
            "INSERT INTO wrong_codes VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            [(who, minute) for who in {browser, address}],
        )
    raise InputError(f"No class has the code {spaced(code)}. Check it on the screen.", "code")
