"""Puts the test in another time zone."""

import os
import time
from contextlib import contextmanager
from unittest import mock

import pytest


@contextmanager
def in_zone(rule):
    if not hasattr(time, "tzset"):
        pytest.skip("A process cannot change its zone on this system.")
    try:
        with mock.patch.dict(os.environ, TZ=rule):
            time.tzset()
            yield
    finally:
        time.tzset()
