"""Games, learners and the jobs that run them. Nothing here knows about the web."""

import time

# A source file that is newer than this may not be the code that is running.
IMPORTED_AT = time.time()
