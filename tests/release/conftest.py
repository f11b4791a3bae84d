import pytest

from release.machine import Machine
from release.stored import restore


@pytest.fixture
def machine(tmp_path_factory):
    """A machine on which Recall has never run."""
    return Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture
def upgraded(machine):
    """A machine with the store, the key and the transcripts that release 0.1.0 left."""
    restore(machine)
    return machine
