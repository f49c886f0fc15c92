"""Long work lets other threads run, and stops on Ctrl-C.

`search`, `look_up` and `run_steps` each prepare one kind of long call, and return it unstarted.
"""

import signal
import threading
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

import dabiao


def search():
    return lambda: dabiao.pack("(x * x * 7919 + y * y * y) % 65521", domain=[range(4096), range(4096)])


def look_up():
    long_keys = pa.chunked_array([pa.array(["x" * (1 << 10)] * (1 << 12))] * (1 << 15))
    return lambda: dabiao.Lookup(["x"], pa.array([1], pa.int8()), default=0)(long_keys)


def run_steps():
    sine = dabiao.pack("sin(x)", domain="x=0..6", key_type="f32", type="f32", max_error=1e-4)
    return lambda: sine(np.zeros(1 << 27, np.int8))


@pytest.mark.parametrize("prepare", [search, look_up, run_steps])
def test_a_long_call_handles_signals_that_another_thread_sends(prepare):
    """Another thread sends SIGINT again and again, each time once the last has been handled.

    The handler counts the signals by the bytecode instruction that they interrupt. Three at one
    instruction fall within one call of the compiled half. That shows both that the call handles
    signals, and that it frees the GIL for the sender. The third raises `KeyboardInterrupt`.
    """
    job, handled_at, was_handled, is_over = prepare(), Counter(), threading.Semaphore(0), threading.Event()

    def handler(_, frame):
        handled_at[frame.f_code, frame.f_lasti] += 1
        if not is_over.is_set() and max(handled_at.values()) == 3:
            is_over.set()
            raise KeyboardInterrupt
        was_handled.release()

    def send():
        while not is_over.wait(0.02):
            signal.raise_signal(signal.SIGINT)
            was_handled.acquire()

    earlier, sender = signal.signal(signal.SIGINT, handler), threading.Thread(target=send)
    sender.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            job()
    finally:
        is_over.set()
        was_handled.release()
        sender.join()
        signal.signal(signal.SIGINT, earlier)
