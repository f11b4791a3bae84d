import os
import shutil

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes, signals or sh")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
