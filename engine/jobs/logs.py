"""One format for the logs of every process."""

import logging


def configure_logs(level: str) -> None:
    """Write the "regretlab" loggers to standard error, unless the host program has set up logs."""
    logging.basicConfig(
        format="[%(asctime)s] [%(process)d] [%(levelname)s] %(message)s",
        datefmt="%Y-%m-%d %H:%M:%S %z",
    )
    logging.getLogger("regretlab").setLevel(level.upper())
