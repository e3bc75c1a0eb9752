import time


def wait_for(condition, seconds=90, pause=0.1):
    """What `condition` returns once it is true. The limit only ends a run that has gone wrong."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {condition.__qualname__}.")
        time.sleep(pause)
    return result
