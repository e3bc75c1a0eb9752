import time

STARTED = time.monotonic()


def say(text):
    print(f"{time.monotonic() - STARTED:5.0f} s  {text}", flush=True)


def tally(counts):
    return ", ".join(f"{count} {name}" for name, count in sorted(dict(counts).items()))
