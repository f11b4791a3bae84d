import os

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes, signals or sh")
