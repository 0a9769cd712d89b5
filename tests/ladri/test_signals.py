import signal

import pytest

from ladri.processes.signals import signals_deferred


def test_a_deferred_signal_is_handled_after_the_block():
    usual, finished = signal.signal(signal.SIGTERM, signal.default_int_handler), False
    try:
        with pytest.raises(KeyboardInterrupt), signals_deferred():
            signal.raise_signal(signal.SIGTERM)
            finished = True
    finally:
        signal.signal(signal.SIGTERM, usual)
    assert finished
