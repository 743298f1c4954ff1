# Each target sets up whatever it needs. Without make: python scripts/tasks.py TARGET
# Pass options on with ARGS, as in: make run ARGS="--host 0.0.0.0"

PYTHON ?= python3

.PHONY: run test quick lint benchmark lock
.NOTPARALLEL:

run test quick lint benchmark lock:
	@$(PYTHON) scripts/tasks.py $@ $(ARGS)
